import { input, StopRefused, statefulAction, syncAction, t } from "tickwood";
import { expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const never = () => new Promise(() => {});
const action = (id, spec) =>
  statefulAction(id, {
    onStart(_, env) {
      env.calls.push(`${id}:start`);
      return "RUNNING";
    },
    onRunning: () => "RUNNING",
    ...spec,
  });

/** From the second tick on, `next` displaces `old`. */
function displacing(next, old = '<Job name="old"/>', options = {}) {
  const branch = `<Sequence><ScriptCondition code="go"/>${next}</Sequence>`;
  const stage = rig(`<ReactiveFallback>${branch}${old}</ReactiveFallback>`, {
    blackboard: { go: false, goal: "a" },
    ...options,
  });
  stage.tick();
  stage.tree.blackboard.set("go", true);
  return stage;
}

test("the next action waits, RUNNING, until the halted one has settled", async () => {
  const { tick, ticks, jobs, flush } = displacing('<Act plan="R"/>');
  expect(ticks(2)).toEqual(["RUNNING old:abort", "RUNNING"]);
  jobs.old.resolve();
  await flush();
  expect(tick()).toBe("RUNNING Act:start");
});

test("an action that is halted while it waits gets no onHalted", () => {
  const { tree, tick, calls } = displacing('<Act plan="R"/>');
  tick();
  tree.halt();
  expect(calls()).toBe("");
});

test("its inputs are checked again at its real start", async () => {
  const nodes = [action("Drive", { ports: { goal: input(t.string) } })];
  const { tree, tick, jobs, flush } = displacing('<Drive goal="{goal}"/>', undefined, { nodes });
  tick();
  tree.blackboard.set("goal", undefined);
  jobs.old.resolve();
  await flush();
  expect(tick()).toBe("RUNNING old:start");
});

test("an overdue wind-down is reported, and fails the actions that would wait until it settles", async () => {
  const { tree, tick, jobs, clock, reports } = rig("<Job/>", { windDownMs: 50 });
  tick();
  tree.halt();
  const settled = tree.settled().then(() => clock.now());
  await clock.advance(60);
  expect([await settled, reports[0].kind, tick()]).toEqual([50, "wind-down-overdue", "FAILURE Job:abort"]);
  expect(tree.lastFailure.reason).toMatch("Main/Job is still winding down");
  jobs.Job.resolve();
  await clock.advance(0);
  expect(tick()).toBe("RUNNING Job:start");
});

test("a reset gives up on an overdue wind-down, but not on one that is in time", async () => {
  const { tree, tick, clock } = rig("<Slow/>", { nodes: [action("Slow", { onHalted: never, windDownMs: 20 })] });
  tick();
  tree.reset();
  expect(tick()).toBe("RUNNING");
  await clock.advance(20);
  tree.reset();
  expect(tick()).toBe("RUNNING Slow:start");
});

test("an async cleanup is a wind-down after a success too", () => {
  const Lock = syncAction("Lock", { tick: ({ defer }) => defer(never) });
  expect(rig('<Sequence><Lock/><Act plan="R"/></Sequence>', { nodes: [Lock] }).tick()).toBe("RUNNING");
});

test.each([
  ["onHalted", { onHalted: () => Promise.reject(new Error("no reply")) }],
  ["defer", { onStart: ({ defer }) => defer(() => Promise.reject(new Error("no reply"))) ?? "RUNNING" }],
])("a stop that fails in %s has stopped nothing, so actions fail until a reset", async (_, spec) => {
  const xml = '<Fallback><ReactiveSequence><Cond plan="SFFF"/><Slow/></ReactiveSequence><Act plan="R"/></Fallback>';
  const { tree, tick, ticks, reports } = rig(xml, { nodes: [action("Slow", spec)] });
  ticks(2);
  await tree.settled();
  const message = "Main/Fallback/ReactiveSequence/Slow failed to stop: no reply";
  expect([reports[0].message, tick(), tree.lastFailure.reason]).toEqual([
    message,
    "FAILURE",
    `it cannot start since ${message}`,
  ]);
  tree.reset();
  expect(tick()).toBe("RUNNING Cond Act:start");
});

test("a stop that is refused fails actions at once, but only until the work has ended", async () => {
  const end = {};
  const refusal = new StopRefused("busy", new Promise((resolve) => Object.assign(end, { resolve })));
  const { tree, tick, flush } = rig("<Slow/>", {
    nodes: [action("Slow", { onHalted: () => Promise.reject(refusal) })],
  });
  tick();
  tree.halt();
  await tree.settled();
  expect(tick()).toBe("FAILURE");
  end.resolve();
  await flush();
  expect(tick()).toBe("RUNNING Slow:start");
});

test("a defer that is rejected after a result is reported, and is over", async () => {
  const onStart = ({ defer }) => defer(() => Promise.reject(new Error("no reply"))) ?? "SUCCESS";
  const { tree, tick, reports } = rig("<Slow/>", { nodes: [action("Slow", { onStart })] });
  tick();
  await tree.settled();
  expect([reports[0].message, tick()]).toEqual(["Main/Slow failed to wind down: no reply", "SUCCESS"]);
});

test("conditions, sync actions and an action with waitForHalts: false do not wait", () => {
  const nodes = [action("Siren", { waitForHalts: false })];
  const next = '<Parallel><Act plan="R"/><Cond plan="S"/><Sync plan="S"/><Siren/></Parallel>';
  expect(displacing(next, undefined, { nodes }).tick()).toBe("RUNNING old:abort Cond Sync Siren:start");
});

test("an action that is tried first does not wait", () => {
  const xml =
    '<ReactiveFallback><Act plan="F"/><KeepRunningUntilFailure><Lock/></KeepRunningUntilFailure></ReactiveFallback>';
  const Lock = syncAction("Lock", { tick: ({ defer }) => defer(never) });
  expect(rig(xml, { nodes: [Lock] }).ticks(3)).toEqual(Array(3).fill("RUNNING Act:start"));
});

test("nobody waits for a node with windDown: false", () => {
  const nodes = [action("Log", { onHalted: never, windDown: false })];
  expect(displacing('<Act plan="R"/>', "<Log/>", { nodes }).tick()).toBe("RUNNING Act:start");
});

test("another branch of the same Parallel does not wait, but the same branch does", () => {
  const first = '<Fallback><Timeout msec="5"><Job/></Timeout><Act name="same" plan="R"/></Fallback>';
  const { tick, clock } = rig(
    `<Parallel>${first}<Delay delay_msec="5"><Act name="other" plan="R"/></Delay></Parallel>`,
  );
  tick();
  clock.jump(5);
  expect(tick()).toBe("RUNNING Job:abort other:start");
});

test("disposing of a tree halts it and awaits its wind-down", async () => {
  const { tree, tick, jobs, flush, calls } = rig("<Job/>");
  tick();
  let disposed = false;
  const disposal = tree[Symbol.asyncDispose]().then(() => (disposed = true));
  await flush();
  expect([calls(), disposed]).toEqual(["Job:abort", false]);
  jobs.Job.resolve();
  expect(await disposal).toBe(true);
});
