import { asyncAction, createTree, loadXml } from "tickwood";
import { testTree, VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";
import { inRoot } from "../support/rig.ts";

const nodes = [asyncAction("Work", { run: ({ signal }, clock) => clock.sleep(31, signal) })];

const TREES = [
  '<Timeout msec="100"><Sleep msec="95"/></Timeout>',
  '<Timeout msec="95"><Sleep msec="97"/></Timeout>',
  '<Timeout msec="100"><Sequence><Work/><Work/><Sleep msec="3"/><Work/></Sequence></Timeout>',
  '<Timeout msec="20"><Repeat num_cycles="5"><AlwaysSuccess/></Repeat></Timeout>',
  '<Backoff num_attempts="4"><AlwaysFailure/></Backoff>',
];

const CASES = TREES.flatMap((xml) => [10, Infinity].map((periodMs) => [xml, periodMs]));

test.each(CASES)("%s ends in a test as it does in run(), with a period of %d", async (xml, periodMs) => {
  const blueprint = loadXml(inRoot(xml), { nodes });
  const [real, tested] = [new VirtualClock(), new VirtualClock()];
  const tree = createTree(blueprint, { clock: real, env: real, seed: 1 });
  const ending = tree.run({ periodMs }).then((status) => [status, real.now(), tree.ticks]);
  await real.advance(1000);
  const kit = testTree(blueprint, { clock: tested, env: tested, periodMs });
  expect([await kit.tickUntil(), tested.now(), kit.tree.ticks]).toEqual(await ending);
});

test("a test runs the cleanups that a halt has left, as run() does", async () => {
  const kit = testTree(
    inRoot('<Timeout msec="20"><Finally><Sleep msec="99"/><Sleep name="rest" msec="5"/></Finally></Timeout>'),
  );
  expect([await kit.tickUntil(), kit.count("rest").succeeded, kit.clock.now()]).toEqual(["FAILURE", 1, 25]);
});

test("with no period, a write from outside and a mock's plan bring ticks, and nothing else does", async () => {
  const text = inRoot('<ReactiveSequence><ScriptCondition code="ok"/><Sleep msec="5000"/></ReactiveSequence>');
  const kit = testTree(text, { periodMs: Infinity, blackboard: { ok: true } });
  expect([await kit.tickFor(1000), kit.tree.ticks]).toEqual(["RUNNING", 1]);
  kit.tree.blackboard.set("ok", false);
  expect([await kit.tickUntil(), kit.clock.now()]).toEqual(["FAILURE", 1000]);
  expect(await testTree(inRoot("<Go/>"), { periodMs: Infinity, mocks: { Go: "RRF" } }).tickUntil()).toBe("FAILURE");
});

test("with no period, a tree that has ended starts again", async () => {
  const kit = testTree(inRoot('<Sleep msec="70"/>'), { periodMs: Infinity });
  await kit.tickUntil();
  expect([await kit.tickUntil(undefined, { withinMs: Infinity }), kit.clock.now()]).toEqual(["SUCCESS", 140]);
});

test.each([
  ["waits", () => new Promise(() => {})],
  ["always asks for another tick", "R"],
])("with no period, a tree that %s for ever runs out of time", async (_, Go) => {
  const kit = testTree(inRoot("<Go/>"), { periodMs: Infinity, mocks: { Go } });
  await expect(kit.tickUntil()).rejects.toThrow("After 60000 ms it had no result");
});
