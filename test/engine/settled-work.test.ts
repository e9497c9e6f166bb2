import { asyncAction, build, decorator, output, statefulAction, t } from "tickwood";
import { expect, test } from "vitest";
import { rig, thrownBy, watch } from "../support/rig.ts";

const Pay = asyncAction("Pay", {
  ports: { receipt: output(t.integer, { default: "{receipt}" }) },
  async run({ outputs }, env) {
    env.calls.push("pay");
    await env.clock.sleep(env.payMs ?? 1);
    outputs.receipt = 7;
  },
  onHalted: (_, env) => void env.calls.push("halted"),
});
const Polled = statefulAction("Polled", {
  state: () => ({ endsAt: 0 }),
  onStart({ state, now }) {
    state.endsAt = now + 1;
    return "RUNNING";
  },
  settledAt: ({ state, now }) => (now >= state.endsAt ? state.endsAt : undefined),
  onRunning: ({ state, now }) => (now >= state.endsAt ? "SUCCESS" : "RUNNING"),
});
const Mine = decorator("Mine", { tick: ({ children }) => children.tick() });

async function paid(xml, payMs = 1) {
  const stage = rig(xml, { nodes: [Pay, Polled, Mine], blackboard: { inner: build(Pay()), limit: 50 } });
  Object.assign(stage.env, { clock: stage.clock, payMs });
  stage.tick();
  await stage.clock.advance(100);
  return stage;
}

test("a halt finishes an action whose work has settled: its outputs land, and nothing else starts", async () => {
  const { tree, calls } = await paid(
    '<Sequence><Pay _onSuccess="a := 1" _onHalted="b := 1"/><Sync plan="S"/></Sequence>',
  );
  const seen = watch(tree);
  tree.halt();
  const { receipt, a, b } = Object.fromEntries(tree.blackboard);
  expect([calls(), receipt, a, b]).toEqual(["", 7, 1, undefined]);
  expect(seen).toEqual(["Pay:SUCCESS", "Pay:IDLE", "Sequence:halted"]);
});

test.each([
  '<SequenceWithMemory><Pay/><Sync plan="S"/></SequenceWithMemory>',
  '<Sequence><RunOnce><Mine><Pay/></Mine></RunOnce><Sync plan="S"/></Sequence>',
])("so %s does not pay again, after a snapshot or not", async (xml) => {
  const { tree, tick } = await paid(xml);
  tree.blackboard.set("inner", undefined);
  const restored = rig(xml, { nodes: [Pay, Mine], snapshot: tree.snapshot() });
  tree.halt();
  restored.tree.halt();
  expect([tick(), restored.tick()]).toEqual(["SUCCESS Sync", "SUCCESS Sync"]);
});

test.each([
  ['<ReactiveSequence><Cond plan="SF"/><Pay/></ReactiveSequence>', "FAILURE Cond"],
  [
    '<ReactiveFallback><Sequence><Cond plan="FS"/><Act plan="R"/></Sequence><Pay/></ReactiveFallback>',
    "RUNNING Cond Act:start",
  ],
  ['<Parallel success_count="1"><Act plan="RS"/><Pay/></Parallel>', "SUCCESS Act:running"],
])("that holds for the halt in %s", async (xml, expected) => {
  const { tree, tick } = await paid(xml);
  expect([tick(), tree.blackboard.get("receipt")]).toEqual([expected, 7]);
});

test("and for the halt after an error", async () => {
  const { tree, tick, calls } = await paid('<Parallel><Act plan="RX"/><Pay/></Parallel>');
  thrownBy(tick);
  expect([calls(), tree.blackboard.get("receipt")]).toEqual(["Act:running Act:halt", 7]);
});

test.each([
  "<Pay/>",
  "<Polled/>",
  '<Sleep msec="49"/>',
  '<Sequence><Cond plan="S"/><Pay/></Sequence>',
  '<ReactiveSequence><Cond plan="S"/><Pay/></ReactiveSequence>',
  '<WhileDoElse><Cond plan="S"/><Pay/></WhileDoElse>',
  '<Parallel><Pay/><Sleep msec="9"/></Parallel>',
  '<Timeout msec="{limit}"><Mine><Pay/></Mine></Timeout>',
  '<RunTree tree="{inner}"/>',
])("Timeout takes the result that %s had in time, however late the tick", async (child) => {
  const { tick } = await paid(
    `<RetryUntilSuccessful num_attempts="3"><Timeout msec="50">${child}</Timeout></RetryUntilSuccessful>`,
  );
  expect(tick()).toBe("SUCCESS");
});

test.each([
  ['<Timeout msec="50"><Pay/></Timeout>', 60, 50],
  ['<Timeout msec="90"><Timeout msec="50"><Pay/></Timeout></Timeout>', 60, 50],
  ['<Timeout msec="50"><Sequence><Pay/><Sync plan="S"/></Sequence></Timeout>', 1, 50],
])("%s still times out if the payment takes %d ms, and keeps its receipt", async (xml, payMs, limit) => {
  const { tree, tick } = await paid(xml, payMs);
  expect([tick(), tree.lastFailure.reason]).toEqual(["FAILURE", `timed out after ${limit} ms`]);
  expect(tree.blackboard.get("receipt")).toBe(7);
});

test("work that was rejected is halted, as any thrower is", async () => {
  const { tree, tick, jobs, flush, calls, reports } = rig("<Job/>");
  tick();
  jobs.Job.reject(new Error("broke"));
  await flush();
  tree.halt();
  expect([calls(), reports[0].message]).toEqual(["Job:abort", "Main/Job threw before it was halted: broke"]);
});

test("settled work that a reactive parent halts leaves the next child alone", async () => {
  const { tree, tick, calls } = await paid(
    '<ReactiveSequence><Cond plan="SF"/><Pay/><Sync plan="S"/></ReactiveSequence>',
  );
  tick();
  expect(calls()).not.toMatch("Sync");
  expect(tree.blueprint.nodes.filter((node) => tree.status(node) !== "IDLE")).toEqual([]);
});

test("a halt leaves the settled cleanup of a parent that waits to start again to the next tick", async () => {
  const { tree, tick, clock } = await paid(
    '<Sequence><Saga><Pay name="step"/><Pay name="undo"/><Sleep msec="9000"/></Saga></Sequence>',
  );
  tick();
  tree.halt();
  tick();
  await clock.advance(100);
  tree.halt();
  const step = tree.blueprint.nodes.find(({ name }) => name === "step");
  expect(tree.status(step)).toBe("IDLE");
});

test("settled work that ends a reactive series leaves no node behind that the cut tick had entered", async () => {
  const { tree, tick } = await paid(
    '<ReactiveSequence><Sequence _onHalted="halted := 1"><Sync plan="SX"/></Sequence><Inverter><Pay/></Inverter></ReactiveSequence>',
  );
  expect(tick).toThrow();
  expect([tree.blackboard.get("halted"), tree.blackboard.get("receipt")]).toEqual([1, 7]);
});
