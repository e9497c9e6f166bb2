import { build, createTree, Fallback, output, t } from "tickwood";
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

test("a condition subscribes with its QoS, and fails with the reason until a message has come", async () => {
  const { prepared, graph, network, wait } = standIn();
  const tree = await prepared(Heard());
  expect(network.frames("subscribe")).toMatchObject([{ topic: "/text", qos: { reliability: "best_effort" } }]);
  expect([tree.tick(), tree.lastFailure.reason]).toEqual(["FAILURE", "no message has come on /text"]);
  graph.publish("/text", { data: "hello" });
  await wait(50);
  expect(tree.tick()).toBe("SUCCESS");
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
