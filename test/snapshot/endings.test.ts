import { asyncAction, createTree, NodeError, syncAction } from "tickwood";
import { describe, expect, test } from "vitest";
import { rig } from "../support/rig.ts";
import { stored } from "../support/snapshots.ts";

const nodes = [
  syncAction("Refuse", { tick: ({ fail }) => fail("no stock") }),
  syncAction("Break", {
    tick() {
      throw Object.assign(new RangeError("too heavy"), { code: "E_WEIGHT" });
    },
  }),
  asyncAction("Slip", { run: () => Promise.reject(new Error("slipped")) }),
];
const PAY = '<Sync name="pay" plan="S"/>';
const start = (xml, options) => rig(xml, { nodes, ...options });
const restore = (xml, tree, options) => start(xml, { snapshot: stored(tree.snapshot()), ...options });
const outcome = (run) => run.then(String, (error) => error);

describe("run() on a restored tree gives the ending, and does nothing again", () => {
  test.each([
    ["SUCCESS", `<Sequence>${PAY}</Sequence>`],
    ["SUCCESS", PAY],
    ["FAILURE", `<Sequence>${PAY}<Refuse/></Sequence>`],
    ["SKIPPED", `<Sequence _skipIf="true">${PAY}</Sequence>`],
  ])("after %s of %s, however often it is run and saved", async (status, xml) => {
    const original = start(xml);
    await original.tree.run();
    const second = restore(xml, original.tree);
    expect([await second.tree.run(), await second.tree.run(), second.calls()]).toEqual([status, status, ""]);
    const third = restore(xml, second.tree);
    expect([await third.tree.run(), third.calls(), third.tree.snapshot().ending.status]).toEqual([status, "", status]);
  });

  const WAITS = `<Sequence>${PAY}<Act plan="R"/></Sequence>`;

  test("after a halt", async () => {
    const { tree, tick } = start(WAITS);
    tick();
    tree.halt();
    const restored = restore(WAITS, tree);
    expect([await restored.tree.run(), restored.calls()]).toEqual(["IDLE", ""]);
  });

  test.each([
    [{ order: { at: new Date(1) } }, { order: { at: new Date(1) } }],
    [undefined, { name: "AbortError" }],
    [new TypeError("cancelled"), { name: "TypeError", message: "cancelled" }],
    [{ by: "customer", socket() {} }, { by: "customer" }],
  ])("after an abort for %s", async (reason, expected) => {
    const { tree } = start(WAITS);
    const controller = new AbortController();
    const run = outcome(tree.run({ signal: controller.signal }));
    controller.abort(reason);
    await run;
    const restored = restore(WAITS, tree);
    expect(await outcome(restored.tree.run())).toMatchObject(expected);
    expect(restored.calls()).toBe("");
  });

  test("after an error, with its place and its cause", async () => {
    const xml = `<Sequence>${PAY}<Break/></Sequence>`;
    const { tree } = start(xml);
    const { message, path, line } = await outcome(tree.run());
    const restored = restore(xml, tree);
    const error = await outcome(restored.tree.run());
    expect(error).toBeInstanceOf(NodeError);
    expect(error).toMatchObject({ name: "NodeError", message, path, line, suppressed: [] });
    expect([error.cause instanceof RangeError, error.cause.code, restored.calls()]).toEqual([true, "E_WEIGHT", ""]);
  });

  test("even if its own signal is aborted, or it is halted or paused", async () => {
    const { tree } = start(PAY);
    await tree.run();
    tree.halt();
    const restored = restore(PAY, tree).tree;
    restored.halt();
    restored.pause();
    expect(await restored.run({ signal: AbortSignal.abort() })).toBe("SUCCESS");
  });

  test("in an edited tree", async () => {
    const { tree } = start(`<Sequence>${PAY}<Refuse/></Sequence>`);
    await tree.run();
    const moved = restore(`<Sequence><AlwaysSuccess/>${PAY}<Refuse/></Sequence>`, tree);
    expect([await moved.tree.run(), moved.calls()]).toEqual(["FAILURE", ""]);
    expect(moved.tree.lastFailure).toMatchObject({ path: "Main/Sequence/Refuse", reason: "no stock" });
    expect(restore(`<Sequence>${PAY}</Sequence>`, tree).tree.lastFailure.reason).toBe(
      "Main/Sequence/Refuse failed: no stock",
    );
  });

  test("until reset()", async () => {
    const { tree } = start(PAY);
    await tree.run();
    const restored = restore(PAY, tree);
    restored.tree.reset();
    expect(restored.tree.snapshot().ending).toBeUndefined();
    expect([await restored.tree.run(), restored.calls()]).toEqual(["SUCCESS", "pay"]);
  });
});

test("the tree that was saved runs again, as it always does", async () => {
  const { tree, calls } = start(PAY);
  await tree.run();
  tree.snapshot();
  expect([await tree.run(), calls()]).toEqual(["SUCCESS", "pay pay"]);
});

test("a tree that is ticked by hand goes on as the original does, though its root had finished", async () => {
  const xml = '<SequenceWithMemory><Sync name="a" plan="S"/><Act plan="FRS"/></SequenceWithMemory>';
  const original = start(xml);
  expect(original.tree.tick()).toBe("RUNNING");
  while (original.tree.tick() === "RUNNING");
  original.calls();
  const restored = restore(xml, original.tree);
  expect(restored.tree.lastFailure.path).toBe(original.tree.lastFailure.path);
  original.env.step = restored.env.step = 1;
  expect(restored.tick()).toBe(original.tick());
  expect(restored.tree.snapshot().ending).toBeUndefined();
});

test("a tree that has not begun has not ended, even if it was halted", async () => {
  const { tree } = start(PAY);
  tree.halt();
  expect(await restore(PAY, tree).tree.run()).toBe("SUCCESS");
});

test("a run that waits in a pause has not ended, though the one before it had", async () => {
  const { tree } = start(PAY);
  await tree.run();
  tree.pause();
  void tree.run();
  expect(tree.snapshot().ending).toBeUndefined();
});

test("a shutdown that pauses goes on later", async () => {
  const xml = `<Finally><Sequence>${PAY}<Job/></Sequence><Sync name="tidy" plan="S"/></Finally>`;
  const { tree, calls } = start(xml);
  void tree.run();
  tree.pause();
  const restored = restore(xml, tree);
  const run = restored.tree.run();
  restored.jobs.Job.resolve();
  await restored.clock.advance(20);
  expect([calls(), await run, restored.calls()]).toEqual(["pay Job:start Job:abort", "SUCCESS", "Job:start tidy"]);
});

describe("while the ending winds down", () => {
  const SAGA = `<Saga>${PAY}<Job name="refund"/><Job name="ship"/><AlwaysSuccess/></Saga>`;

  test("each snapshot from an observer knows it", async () => {
    const xml = '<Finally><Act plan="R" _onHalted="stopped := true"/><Sleep msec="30"/></Finally>';
    const { tree, clock } = start(xml);
    const controller = new AbortController();
    const run = outcome(tree.run({ signal: controller.signal }));
    const endings = [];
    const save = () => endings.push(tree.snapshot().ending);
    tree.observe(() => {}, { onTick: save, onWrite: save });
    controller.abort("enough");
    await clock.advance(100);
    expect([await run, endings.length > 2]).toEqual(["enough", true]);
    expect(endings).toEqual(endings.map(() => ({ status: "IDLE", error: { value: "enough" } })));
  });

  test("a failure keeps its cause through the ticks of a cleanup", async () => {
    const xml = '<Parallel><Finally><Act plan="R"/><Sleep msec="30"/></Finally><Refuse/></Parallel>';
    const { tree, clock } = start(xml);
    const reasons = [];
    tree.observe(() => {}, { onTick: () => reasons.push(tree.snapshot().ending.failure.reason) });
    void tree.run();
    await clock.advance(100);
    expect([reasons.length > 2, new Set(reasons)]).toEqual([true, new Set(["no stock"])]);
  });

  test("the restored run undoes a Saga, and only then gives the ending", async () => {
    const { tree } = start(SAGA);
    const controller = new AbortController();
    void outcome(tree.run({ signal: controller.signal }));
    controller.abort("cancelled");
    const restored = restore(SAGA, tree);
    let ending: unknown;
    void outcome(restored.tree.run()).then((given) => (ending = given));
    await restored.clock.advance(50);
    expect([restored.calls(), ending]).toEqual(["refund:start", undefined]);
    restored.jobs.refund.resolve();
    await restored.clock.advance(50);
    expect(ending).toBe("cancelled");
    const last = restore(SAGA, restored.tree);
    expect([await outcome(last.tree.run()), last.calls()]).toEqual(["cancelled", ""]);
  });

  test("a cleanup that throws makes the ending its error", async () => {
    const xml = '<Finally><Act plan="R"/><Slip/></Finally>';
    const { tree, clock, blueprint } = start(xml);
    const run = outcome(tree.run());
    tree.halt();
    await clock.advance(50);
    const again = await outcome(createTree(blueprint, { snapshot: tree.snapshot() }).run());
    expect([again.message, again.cause.message]).toEqual([(await run).message, "slipped"]);
  });
});
