import fc from "fast-check";
import { asyncAction, build, createTree, output, Sleep, SnapshotError, t } from "tickwood";
import { describe, expect, test } from "vitest";
import { plan, randomTree } from "../support/random-trees.ts";
import { rig, thrownBy } from "../support/rig.ts";

const viaJson = (tree) => JSON.parse(JSON.stringify(tree.snapshot()));

test("a run that is restored at any tick gives the trace of the uninterrupted run", () => {
  const leaves = fc.oneof(
    plan("SSF").map((letters) => `Cond plan="${letters}"`),
    { weight: 3, arbitrary: plan("RRRSF").map((letters) => `Act plan="${letters}"`) },
    fc.constantFrom('Sleep msec="25"', 'Script code="g := !g"', 'WasEntryUpdated entry="g"'),
  );
  const TICKS = 12;
  function trace({ tick, clock, tree }, from, before = () => {}) {
    return Array.from({ length: TICKS - from }, () => {
      before();
      clock.jump(10);
      return [tick(), tree.blackboard.entries(), tree.lastFailure?.path, tree.lastFailure?.reason];
    });
  }
  fc.assert(
    fc.property(randomTree(leaves), (xml) => {
      const original = rig(xml, { seed: 7, blackboard: { g: true } });
      const snapshots = [];
      const expected = trace(original, 0, () => snapshots.push(viaJson(original.tree)));
      snapshots.forEach((snapshot, step) => {
        const restored = rig(xml, { snapshot });
        restored.env.step = step;
        expect(trace(restored, step)).toEqual(expected.slice(step));
      });
    }),
    { seed: 4, numRuns: Number(process.env.RUNS ?? 150) },
  );
});

test("an action that was running starts again, and those before it do not", () => {
  const xml = '<Sequence><Sync name="a" plan="S"/><Job name="b"/></Sequence>';
  const { tree, tick } = rig(xml);
  tick();
  expect(rig(xml, { snapshot: viaJson(tree) }).tick()).toBe("RUNNING b:start");
});

test("an action that must not be repeated fails", () => {
  const nodes = [asyncAction("Pay", { onInterrupted: "fail", run: () => new Promise(() => {}) })];
  const { tree, tick } = rig("<Pay/>", { nodes });
  tick();
  const restored = rig("<Pay/>", { nodes, snapshot: viaJson(tree) });
  expect(restored.tick()).toBe("FAILURE");
  expect(restored.tree.lastFailure.reason).toMatch(/snapshot.*must not be repeated/);
});

test("a result that had settled is kept, with its outputs", async () => {
  let payments = 0;
  const Pay = asyncAction("Pay", {
    ports: { receipt: output(t.number) },
    onInterrupted: "fail",
    async run({ outputs }) {
      outputs.receipt = await ++payments;
    },
  });
  const { tree, tick, flush } = rig('<Pay receipt="{receipt}"/>', { nodes: [Pay] });
  tick();
  await flush();
  const restored = rig('<Pay receipt="{receipt}"/>', { nodes: [Pay], snapshot: viaJson(tree) });
  expect([restored.tick(), restored.tree.blackboard.get("receipt"), payments]).toEqual(["SUCCESS", 1, 1]);
});

test("a rejection that no tick had taken is thrown by the restored tree", async () => {
  const { tree, tick, flush, jobs } = rig("<Job/>");
  tick();
  jobs.Job.reject(new Error("card declined"));
  await flush();
  expect(rig("<Job/>", { snapshot: viaJson(tree) }).tick).toThrow(/card declined/);
});

test("a required input that is unset later still reads as it did at the start", () => {
  const xml = '<Repeat num_cycles="{n}"><AlwaysSuccess/></Repeat>';
  const { tree, tick } = rig(xml, { blackboard: { n: 3 } });
  tick();
  tree.blackboard.set("n", 9);
  expect(rig(xml, { snapshot: viaJson(tree), blackboard: { n: undefined } }).ticks(2)).toEqual(["RUNNING", "SUCCESS"]);
});

test("the entries of subtrees, and those that no node names, are kept", () => {
  const xml = '<SubTree ID="Inner" n="1"/>';
  const subtrees = '<BehaviorTree ID="Inner"><Script code="n += 1"/></BehaviorTree>';
  const { tree, tick } = rig(xml, { subtrees, blackboard: JSON.parse('{"__proto__": {"deep": [null, 1]}}') });
  tick();
  expect(rig(xml, { subtrees, snapshot: viaJson(tree) }).tree.entries()).toEqual(tree.entries());
  expect(tree.entries().map(({ key }) => key)).toEqual(["n", "__proto__"]);
});

test("a snapshot shares nothing with the tree that it came from, or with one made from it", () => {
  const { tree, blueprint } = rig("<AlwaysSuccess/>", { blackboard: { list: [1] } });
  const snapshot = tree.snapshot();
  tree.blackboard.get("list").push(2);
  createTree(blueprint, { snapshot }).blackboard.get("list").push(3);
  expect(createTree(blueprint, { snapshot }).blackboard.get("list")).toEqual([1]);
});

test("the same tree from code takes a snapshot of the one from a file", () => {
  const { tree, tick } = rig('<Sleep msec="5"/>');
  tick();
  expect(createTree(build(Sleep({ msec: 5 })), { snapshot: tree.snapshot() }).status()).toBe("RUNNING");
});

describe("an error names the cause", () => {
  const cycle = { inner: {} };
  cycle.inner.outer = cycle;

  test.each([
    [new WeakMap(), /"x" holds an instance of WeakMap/],
    [{ when: [new (class Moment extends Date {})(0)] }, /an instance of Moment at when\.0/],
    [new Set([Symbol("a")]), /a symbol at 0/],
    [() => {}, /a function/],
    [cycle, /a cycle at inner\.outer/],
  ])("for a value that cannot be saved: %#", (x, message) => {
    const { tree } = rig("<AlwaysSuccess/>", { blackboard: { x } });
    expect(() => tree.snapshot()).toThrow(message);
  });

  test.each([
    ["a changed value", (snapshot) => ({ ...snapshot, ticks: 9 }), undefined, /damaged/],
    ["a missing part", (snapshot) => ({ ...snapshot, nodes: undefined }), undefined, /damaged/],
    ["a later version", (snapshot) => ({ ...snapshot, version: 3 }), undefined, /version 3.*Upgrade/],
    ["text", JSON.stringify, undefined, /JSON\.parse/],
    ["null", () => null, undefined, /no snapshot/],
  ])("for %s", (_, spoil, xml, message) => {
    const snapshot = spoil(viaJson(rig('<Sleep msec="5"/>').tree));
    const error = thrownBy(() => rig(xml ?? '<Sleep msec="5"/>', { snapshot }));
    expect(error).toBeInstanceOf(SnapshotError);
    expect(error.message).toMatch(message);
  });
});

test("one that is nested far too deeply is refused", () => {
  const { tree, blueprint } = rig("<AlwaysSuccess/>");
  const entries = JSON.parse(`${"[".repeat(100_000)}${"]".repeat(100_000)}`);
  expect(() => createTree(blueprint, { snapshot: { ...tree.snapshot(), entries } })).toThrow(/more than 1000 levels/);
});
