import { AlwaysSuccess, build, createTree, Finally, KeepRunningUntilFailure, Sleep, statefulAction } from "tickwood";
import { VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";

const Polled = statefulAction("Polled", { onStart: () => "RUNNING", onRunning: () => "RUNNING" });
const Waiting = statefulAction("Waiting", {
  onStart: ({ wakeAt }) => wakeAt(Infinity) ?? "RUNNING",
  onRunning: () => "RUNNING",
});

function run(root) {
  const time = new VirtualClock();
  const clock = {
    now: () => time.now(),
    schedule: (callback, delayMs) => time.schedule(callback, delayMs),
    pace: (callback) => time.schedule(callback, 100),
  };
  const tree = createTree(build(root), { clock });
  tree.run({ periodMs: Infinity });
  return { tree, time };
}

const NODES = [
  ["an endless loop", KeepRunningUntilFailure(AlwaysSuccess()), 10],
  ["an action that asks for no time", Polled(), 10],
  ["an action that waits for ever", Waiting(), 0],
  ["a Sleep", Sleep({ msec: 5000 }), 0],
];

test.each(NODES)("a clock's pace decides how often %s is ticked", async (_, node, ticks) => {
  const { tree, time } = run(node);
  await time.advance(1000);
  expect(tree.ticks - 1).toBe(ticks);
});

test.each(NODES)("and so it does for %s in a cleanup", async (_, node, ticks) => {
  const { tree, time } = run(Finally(Waiting(), node));
  tree.halt();
  await time.advance(1000);
  expect(tree.ticks - 2).toBe(ticks);
});

test("a wake does not wait for that pace", async () => {
  const { tree, time } = run(Polled());
  tree.wake();
  await time.advance(1);
  expect(tree.ticks).toBe(2);
});
