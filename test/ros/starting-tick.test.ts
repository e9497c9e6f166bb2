import { build, ReactiveFallback, Sequence, statefulAction } from "tickwood";
import { verify } from "tickwood/analysis";
import { rosNextMessage } from "tickwood/ros";
import { describe, expect, test } from "vitest";
import { Add, Alarm, Fibonacci } from "./nodes.ts";
import { addAdder, addFibonacci, standIn } from "./support.ts";

const Hear = rosNextMessage("Hear", { type: "std_msgs/msg/String", topic: "text" });
const Patrol = statefulAction("Patrol", {
  onStart: () => "RUNNING",
  onRunning: () => "RUNNING",
  onHalted: (_, { ros }) => void ros.close(),
});

describe.each([
  ["Fibonacci", Fibonacci({ order: 1 })],
  ["Add", Add()],
  ["Hear", Hear()],
])("%s never finishes in its starting tick", (id, node) => {
  const root = ReactiveFallback(Sequence(Alarm(), node), Patrol());

  test("so it is proved never to overlap what it displaces", () => {
    const { verdict, assumptions } = verify(build(root), { exclusive: [[id, "Patrol"]] });
    expect(verdict).toBe("holds");
    expect(assumptions).toContainEqual(expect.stringContaining(`never finish in their first tick: ${id}.`));
  });

  test("not even if the halt that it causes closes the connection", async () => {
    const { graph, prepared } = standIn();
    addAdder(graph, "/add");
    addFibonacci(graph, "/plain");
    const tree = await prepared(root);
    tree.tick();
    tree.blackboard.set("alarm", true);
    const seen = [];
    tree.observe(({ node, to, tick }) => node.id === id && to !== "IDLE" && seen.push(`${tick} ${to}`));
    tree.tick();
    tree.tick();
    expect(seen).toEqual(["2 RUNNING", "3 FAILURE"]);
  });
});
