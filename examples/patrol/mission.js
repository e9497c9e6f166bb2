import { condition, createTree, input, syncAction, t } from "tickwood";
import { loadFile } from "tickwood/node";
import { consoleLogger } from "tickwood/observe";
import { Robot } from "./robot.js";

// Conditions and sync actions answer at once and halt nothing, so they are safe before a running action.
const Heartbeat = syncAction("Heartbeat", {
  tick(_, robot) {
    robot.heartbeats++;
  },
});

const BatteryLow = condition("BatteryLow", {
  ports: { below: input(t.number) },
  tick: ({ inputs }, robot) => robot.battery < inputs.below,
});

/** Runs mission.xml with the given way to drive. */
export async function runMission(Drive) {
  const file = new URL("mission.xml", import.meta.url);
  const robot = new Robot();
  const tree = createTree(loadFile(file, { nodes: [Heartbeat, BatteryLow, Drive] }), { env: robot });
  consoleLogger(tree);
  process.on("SIGINT", () => {
    process.exitCode = 130;
    tree.halt();
  });

  console.log("The robot patrols until its battery is low. Watch the patrol halt before the docking starts.\n");
  const status = await tree.run({ periodMs: 50 });
  console.log(`\n${status} after ${tree.ticks} ticks and ${robot.heartbeats} heartbeats, battery ${robot.battery}%`);
}
