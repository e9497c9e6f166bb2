import { Fallback } from "tickwood";
import { rosAction, rosService } from "tickwood/ros";
import { expect, test } from "vitest";
import { fibonacciSpec } from "./nodes.ts";
import { addAdder, addFibonacci, standIn } from "./support.ts";

const Work = rosAction("Work", { ...fibonacciSpec, node: "worker" });
const Add = rosService("Add", { type: "example_interfaces/srv/AddTwoInts", server: "add", node: "worker" });

function robotWith(quirks) {
  const robot = standIn();
  const server = addFibonacci(robot.graph, "/plain", { stepMs: 50, ...quirks });
  addAdder(robot.graph, "/add");
  return { ...robot, server, node: robot.graph.addManagedNode("/worker", ["/plain", "/add"]) };
}

test("servers of a node that is not active fail at once, say so, and are sent nothing", async () => {
  const { prepared, node, network, wait, ros } = robotWith();
  node.become("inactive");
  const tree = await prepared(Fallback(Add(), Work({ order: 1 })));
  expect([tree.tick(), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringContaining("/worker is inactive")]);
  expect([network.frames("send_action_goal"), ros.serverFaults.length]).toEqual([[], 2]);
  node.become("active");
  await wait(1100);
  expect(tree.tick()).toBe("RUNNING");
});

test.each([
  ["is killed during a goal", 300, (node) => node.kill(), /has died/],
  ["was killed just before", 0, (node) => node.kill(), /has died/],
  ["was deactivated just before", 0, (node) => node.become("inactive"), /is inactive/],
])("a goal and then a call fail within a second if the node %s", async (_, afterMs, harm, reason) => {
  const { prepared, node, wait, run, bridge } = robotWith();
  const tree = await prepared(Fallback(Work({ order: 500 }), Add()));
  if (afterMs > 0) tree.tick();
  await wait(afterMs);
  harm(node);
  expect([await run(tree, 900), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringMatching(reason)]);
  await wait(20_000);
  expect(bridge.openCalls).toBeLessThan(10);
});

test("a node is not taken for dead because the bridge is slow, or one reply is lost", async () => {
  const { prepared, run, network, graph, clock } = robotWith({ isQuiet: true });
  const tree = await prepared(Work({ order: 100 }));
  const { answer } = graph.services.get("/worker/get_state");
  let calls = 0;
  graph.addService("/worker/get_state", () => (calls++ % 2 === 0 ? new Promise(() => {}) : answer()));
  clock.schedule(() => Object.assign(network, { delayMs: () => 700 }), 1500);
  expect(await run(tree)).toBe("SUCCESS");
});

test("a server whose node has no lifecycle is used like any other", async () => {
  const { prepared, run, graph } = standIn();
  addFibonacci(graph, "/plain");
  expect(await run(await prepared(Work({ order: 2 })))).toBe("SUCCESS");
});

test("a node that gives feedback is asked nothing", async () => {
  const { prepared, wait, network } = robotWith();
  (await prepared(Work({ order: 500 }))).tick();
  await wait(500);
  const before = network.sent.length;
  await wait(5000);
  expect(network.sent.slice(before)).toEqual([]);
});
