// The whole simulated robot: its office, its Nav2, and the bridge in front of them.
import { systemClock } from "tickwood";
import { Bridge } from "./bridge.js";
import { Graph } from "./graph.js";
import { startNav2 } from "./nav2.js";
import { World } from "./world.js";

/** Switches a robot on. Its bridge listens on `port` of this machine, or on any free port. */
export async function startRobot({ release = "lyrical", port = 0 } = {}) {
  const world = new World();
  const graph = new Graph(systemClock);
  const bridge = await new Bridge(graph).listen(port);
  const stopNav2 = startNav2(graph, world, release);
  function switchOff() {
    stopNav2();
    return bridge.close();
  }
  return { world, graph, url: bridge.url, switchOff };
}
