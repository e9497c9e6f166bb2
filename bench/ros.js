// From a halt to the cancel on the wire, and 200 trees with a goal each, over one real WebSocket on loopback.
// The stand-in bridge is in this process, so both ends read one clock, and its work counts against us.
import { setTimeout as sleep } from "node:timers/promises";
import { build, createTree, RunLoop, systemClock } from "tickwood";
import { connectRosbridge, rosAction } from "tickwood/ros";
import { Bridge } from "../examples/robot/bridge.js";
import { CANCELED, CANCELING, Graph } from "../examples/robot/graph.js";
import { elapsedMs, figure, median, printTable, quantile } from "./support/timing.js";

const HALTS = 300;
const TREES = 200;
const FEEDBACK_MS = 100;
const type = "example_interfaces/action/Fibonacci";

const graph = new Graph(systemClock);
const bridge = new Bridge(graph);
const listener = await bridge.listen();
const ros = connectRosbridge(listener.url);

/** When each cancel was first read off the bridge's socket. */
let cancels = new Map();
const connect = bridge.connect.bind(bridge);
bridge.connect = (write) => {
  const connection = connect(write);
  const read = connection.read.bind(connection);
  connection.read = (text) => {
    if (text.includes("cancel_action_goal") && !cancels.has(text)) cancels.set(text, performance.now());
    read(text);
  };
  return connection;
};

async function work(goal, stepMs) {
  for (let step = 0; goal.status !== CANCELING; step++) {
    goal.feedback({ sequence: [step] });
    await graph.sleep(stepMs);
  }
  goal.end(CANCELED);
}

/** A server, and a prepared tree that drives it. */
async function plant(name, stepMs) {
  const server = graph.addAction(name, { type, acceptMs: 0, execute: (goal) => work(goal, stepMs) });
  const Drive = rosAction("Drive", { type, server: name, onFeedback() {} });
  const tree = createTree(build(Drive()), { env: { ros } });
  await ros.prepare(tree);
  return { server, tree };
}

const rows = [];
const note = (measure, samples) =>
  rows.push({ measure, "median ms": median(samples).toFixed(3), "99% ms": quantile(samples, 0.99).toFixed(3) });

const { tree } = await plant("/alone", 2);
async function haltOne() {
  const delays = [];
  for (let round = 0; round < HALTS; round++) {
    tree.tick();
    await sleep(3);
    cancels = new Map();
    const haltedAt = performance.now();
    tree.halt();
    await tree.settled();
    delays.push(Math.min(...cancels.values()) - haltedAt);
  }
  return delays;
}
note("halt to the cancel's arrival, one tree", await haltOne());

const fleet = await Promise.all(
  Array.from({ length: TREES }, (_, index) => plant(`/robot${index}/drive`, FEEDBACK_MS)),
);
const activeGoals = () => fleet.reduce((count, { server }) => count + server.activeGoals.length, 0);
const loop = new RunLoop({ periodMs: 10 });
const startedAt = performance.now();
const runs = fleet.map((robot) => loop.run(robot.tree));
while (activeGoals() < TREES) await sleep(1);
const startMs = performance.now() - startedAt;
note(`halt to the cancel's arrival, beside ${TREES} running goals`, await haltOne());
const usage = performance.eventLoopUtilization();
await sleep(2000);
const { utilization } = performance.eventLoopUtilization(usage);
const stillActive = activeGoals();

cancels = new Map();
const haltedAt = performance.now();
const haltMs = elapsedMs(() => {
  for (const robot of fleet) robot.tree.halt();
});
const endings = await Promise.all(runs);
const confirmedMs = performance.now() - haltedAt;

printTable(rows);
console.log(`\n${TREES} trees, each with a server of its own that gives feedback every ${FEEDBACK_MS} ms:`);
console.log(`  all goals accepted after ${figure(startMs)} ms, and ${stillActive} active at the halt`);
console.log(`  the thread is ${figure(utilization * 100)}% busy, with the bridge and its servers on it too`);
console.log(
  `  halting all takes ${figure(haltMs)} ms; the last cancel arrives after ${figure(Math.max(...cancels.values()) - haltedAt)} ms`,
);
console.log(`  all confirmed after ${figure(confirmedMs)} ms, with ${activeGoals()} goals left`);
if (endings.some((status) => status !== "IDLE") || activeGoals() > 0) process.exitCode = 1;
await ros.close();
await listener.close();
