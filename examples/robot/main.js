// A patrol on a simulated robot, over a real WebSocket that speaks rosbridge's protocol. Ctrl-C ends it.
import { spawn } from "node:child_process";
import { createTree } from "tickwood";
import { nav2NodesFor } from "tickwood/nav2";
import { loadFile, serveViewer } from "tickwood/node";
import { connectRosbridge } from "tickwood/ros";
import { startRobot } from "./robot.js";
import { Screen } from "./screen.js";

// The robot's side. With a real robot, all of this is the URL of its rosbridge.
const robot = await startRobot();
const stopClosingDoors = robot.world.closeDoorsNowAndThen();

// The tree's side.
const blueprint = loadFile(new URL("patrol.xml", import.meta.url), { nodes: nav2NodesFor("lyrical") });
const ros = connectRosbridge(robot.url);
const tree = createTree(blueprint, { env: { ros } });
await ros.prepare(tree);

const viewer = await serveViewer(tree, { controls: true });
const opener = { darwin: "open", win32: "explorer" }[process.platform] ?? "xdg-open";
// Where there is no browser to open, the address is printed all the same.
if (process.stdout.isTTY)
  spawn(opener, [viewer.url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
const screen = new Screen(robot.world, `The tree is at ${viewer.url} and the robot at ${robot.url}`);
tree.observe(({ node, to, halt, reason }) => {
  if (node.kind !== "action" || (to === "IDLE" && halt === undefined)) return;
  const line = `${(halt ? "HALTED" : to).padEnd(8)} ${node.path.split("/").slice(2).join("/")}`;
  const why = halt?.message ?? reason;
  screen.say(why === undefined ? line : `${line}: ${why}`);
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => tree.halt());

// After a halt, run() resolves only when the robot has confirmed the cancel.
const status = await tree.run({ periodMs: 50 });
screen.close();
console.log(status === "IDLE" ? "Halted, and the robot stands still." : `${status}: ${tree.lastFailure?.reason}`);

await Promise.all([ros.close(), viewer.close()]);
stopClosingDoors();
await robot.switchOff();
