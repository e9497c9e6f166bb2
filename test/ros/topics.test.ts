import { build, createTree, Fallback, Inverter, output, t } from "tickwood";
import { rosNextMessage, rosTopicCondition } from "tickwood/ros";
import { expect, test } from "vitest";
import { Add, Fibonacci } from "./nodes.ts";
import { standIn } from "./support.ts";

const text = { type: "std_msgs/msg/String", topic: "text" };
const Heard = rosTopicCondition("Heard", { ...text, maxAgeMs: Infinity, qos: { reliability: "best_effort" } });
const Hear = rosNextMessage("Hear", {
  ...text,
  ports: { data: output(t.string, { default: "{data}" }) },
  onMessage({ outputs }, { data }) {
    outputs.data = data;
  },
});

test("making a tree contacts no server and no topic", async () => {
  const { ros, network, until } = standIn();
  await until(() => ros.fault === undefined);
  const before = network.sent.length;
  createTree(build(Fallback(Heard(), Hear(), Add(), Fibonacci({ order: 1 }))), { env: { ros } });
  expect(network.sent).toHaveLength(before);
});

test("a condition subscribes with its QoS, and waits, saying why, until a message wakes it", async () => {
  const { prepared, graph, network, wait, finish, reports } = standIn();
  const tree = await prepared(Inverter(Heard()));
  expect(network.frames("subscribe")).toMatchObject([{ topic: "/text", qos: { reliability: "best_effort" } }]);
  const ending = tree.run({ periodMs: Infinity });
  await wait(50);
  expect([tree.status(), reports]).toEqual([
    "RUNNING",
    ["Main/Inverter/Heard waits, since no message has come on /text."],
  ]);
  graph.publish("/text", { data: "hello" });
  expect(await finish(ending)).toBe("FAILURE");
});

test("a condition may declare its answer for when it has no data", async () => {
  const tree = await standIn().prepared(rosTopicCondition("Low", { ...text, maxAgeMs: 5, withoutData: "FAILURE" })());
  expect([tree.tick(), tree.lastFailure.reason]).toEqual(["FAILURE", "no message has come on /text"]);
});

test("a callback that nothing would call is refused", () => {
  expect(() => rosNextMessage("Next", { ...text, onMesage() {} })).toThrow('Did you mean "onMessage"?');
});

test("an action that waits for a message passes over one from before its start", async () => {
  const { prepared, graph, wait } = standIn();
  const tree = await prepared(Hear());
  graph.publish("/text", { data: "old" });
  await wait(50);
  expect([tree.tick(), tree.tick()]).toEqual(["RUNNING", "RUNNING"]);
  graph.publish("/text", { data: "new" });
  await wait(50);
  expect([tree.tick(), tree.blackboard.get("data")]).toEqual(["SUCCESS", "new"]);
});

test("a QoS that gives only some fields is filled in as rclnodejs has it", async () => {
  const { prepared, network } = standIn();
  await prepared(rosTopicCondition("Deep", { ...text, maxAgeMs: 5, qos: { depth: 3 } })());
  expect(network.frames("subscribe")[0].qos).toMatchObject({
    reliability: "best_effort",
    durability: "volatile",
    depth: 3,
  });
});
