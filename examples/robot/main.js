// A patrol on a simulated robot, over a real WebSocket that speaks rosbridge's protocol. Ctrl-C ends it.
import { spawn } from "node:child_process";
import { createTree, systemClock } from "tickwood";
import { nav2NodesFor } from "tickwood/nav2";
import { loadFile, serveViewer } from "tickwood/node";
import { connectRosbridge } from "tickwood/ros";
import { Bridge } from "./bridge.js";
import { Graph } from "./graph.js";
import { startNav2 } from "./nav2.js";
import { showProgress } from "./progress.js";
import { World } from "./world.js";

// The robot's side. With a real robot, all of this is the URL of its rosbridge.
const world = new World();
const graph = new Graph(systemClock);
const switchOff = startNav2(graph, world);
const bridge = await new Bridge(graph).listen();
const stopClosingDoors = world.closeDoorsNowAndThen();

// The tree's side.
const blueprint = loadFile(new URL("patrol.xml", import.meta.url), { nodes: nav2NodesFor("lyrical") });
const ros = connectRosbridge(bridge.url);
const tree = createTree(blueprint, { env: { ros } });
await ros.prepare(tree);

const viewer = await serveViewer(tree, { controls: true });
const opener = { darwin: "open", win32: "explorer" }[process.platform] ?? "xdg-open";
// Where there is no browser to open, the address is printed all the same.
if (process.stdout.isTTY)
  spawn(opener, [viewer.url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
const stopShowing = showProgress(tree, world, `The tree is at ${viewer.url} and the robot at ${bridge.url}`);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => tree.halt());

// After a halt, run() resolves only when the robot has confirmed the cancel.
const status = await tree.run({ periodMs: 50 });
stopShowing();
console.log(status === "IDLE" ? "Halted, and the robot stands still." : `${status}: ${tree.lastFailure?.reason}`);

await Promise.all([ros.close(), viewer.close()]);
stopClosingDoors();
switchOff();
await bridge.close();
