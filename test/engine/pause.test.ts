import { asyncAction, syncAction } from "tickwood";
import { expect, test } from "vitest";
import { rig, watch } from "../support/rig.ts";

test("a pause halts the running action and stops ticks; resuming starts it again, in the same place", () => {
  const { tree, tick } = rig('<Sequence><Sync plan="S"/><Act plan="R"/></Sequence>');
  tick();
  const seen = watch(tree);
  tree.pause();
  expect([tick(), tree.paused]).toEqual(["RUNNING Act:halt", true]);
  tree.resume();
  expect([tick(), seen]).toEqual(["RUNNING Act:start", ["Act:halted", "Act:RUNNING"]]);
});

test("an action that a pause has halted is not halted again", () => {
  const { tree, tick, calls } = rig('<Act plan="R" _onHalted="halts += 1"/>', { blackboard: { halts: 0 } });
  tick();
  tree.pause();
  tree.halt();
  expect([calls(), tree.blackboard.get("halts")]).toEqual(["Act:halt", 1]);
});

test("timers do not count the paused time", async () => {
  const { tree, clock } = rig('<Timeout msec="150"><Sleep msec="100"/></Timeout>');
  const finishedAt = tree.run({ periodMs: Infinity }).then((status) => [status, clock.now()]);
  await clock.advance(60);
  tree.pause();
  await clock.advance(1000);
  tree.resume();
  await clock.advance(100);
  expect(await finishedAt).toEqual(["SUCCESS", 1100]);
});

test.each(["Finally", 'TryCatch catch_on_halt="true"'])("it sets off no cleanup of %s", (tag) => {
  const { tree, tick, calls } = rig(`<${tag}><Act plan="R"/><Sync plan="S"/></${tag.split(" ")[0]}>`);
  tick();
  tree.pause();
  expect(calls()).toBe("Act:halt");
});

test("the action starts again only once its halted self has wound down", async () => {
  const { tree, tick, jobs, flush } = rig("<Job/>");
  tick();
  tree.pause();
  tree.resume();
  expect(tick()).toBe("RUNNING Job:abort");
  jobs.Job.resolve();
  await flush();
  expect(tick()).toBe("RUNNING Job:start");
});

test("a result that had settled is kept", async () => {
  const { tree, tick, jobs, flush } = rig("<Job/>");
  tick();
  jobs.Job.resolve();
  await flush();
  tree.pause();
  tree.resume();
  expect(tick()).toBe("SUCCESS");
});

test("an action that must not be repeated fails", () => {
  const Pay = asyncAction("Pay", { onInterrupted: "fail", run: () => new Promise(() => {}) });
  const { tree, tick } = rig("<Pay/>", { nodes: [Pay] });
  tick();
  tree.pause();
  tree.resume();
  expect([tick(), tree.lastFailure.reason]).toEqual([
    "FAILURE",
    "it was interrupted by a pause, and must not be repeated",
  ]);
});

test("a settled action lets go of what it holds when the pause begins", async () => {
  const Drive = asyncAction("Drive", { run: async ({ defer }, env) => defer(() => env.calls.push("motors off")) });
  const { tree, tick, flush, calls } = rig("<Drive/>", { nodes: [Drive] });
  tick();
  await flush();
  tree.pause();
  expect(calls()).toBe("motors off");
  tree.resume();
  expect(tick()).toBe("SUCCESS");
});

test("a halt from within a pause ends the run", async () => {
  const Panic = asyncAction("Panic", { run: async () => {}, onHalted: () => tree.halt() });
  const { tree, flush } = rig("<Panic/>", { nodes: [Panic] });
  const result = tree.run();
  tree.pause();
  expect(await Promise.race([result, flush()])).toBe("IDLE");
});

test("a reset ends a pause", () => {
  const { tree, tick } = rig('<Sync plan="S"/>');
  tree.pause();
  tree.reset();
  expect(tick()).toBe("SUCCESS Sync");
});

test("after a pause from within a tick, no action starts until the tree resumes", () => {
  const Pause = syncAction("Pause", { tick: (_, env) => env.tree.pause() });
  const { tree, env, tick } = rig('<Sequence><Pause/><Act plan="R"/></Sequence>', { nodes: [Pause] });
  env.tree = tree;
  expect(tick()).toBe("RUNNING");
  tree.resume();
  expect(tick()).toBe("RUNNING Act:start");
});
