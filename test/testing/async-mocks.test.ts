import { asyncAction, condition, input, output, ReactiveFallback, Sequence, Timeout, t } from "tickwood";
import { testTree, VirtualClock } from "tickwood/testing";
import { expect, test, vi } from "vitest";
import { inRoot } from "../support/rig.ts";

const run = () => Promise.reject(new Error("There is no robot."));
const failOn = (error) => error instanceof RangeError;
const Drive = asyncAction("Drive", { ports: { speed: input(t.number), metres: output(t.number) }, run, failOn });
const Dock = asyncAction("Dock", { run });
const Low = condition("Low", { tick: () => false });

test("an async mock is called once, runs until it settles, and writes its outputs", async () => {
  const clock = new VirtualClock();
  const drive = vi.fn(async ({ inputs, outputs }) => {
    await clock.sleep(45);
    outputs.metres = inputs.speed * 45;
  });
  const rig = testTree(inRoot('<Drive speed="2" metres="{far}"/>'), { nodes: [Drive], clock, mocks: { Drive: drive } });
  expect([await rig.tickUntil(), clock.now(), rig.tree.blackboard.get("far")]).toEqual(["SUCCESS", 45, 90]);
  expect(drive).toHaveBeenCalledTimes(1);
});

test.each([
  [false, "FAILURE"],
  ["FAILURE", "FAILURE"],
  [true, "SUCCESS"],
  [undefined, "SUCCESS"],
])("a promise of %s is %s, for a defined node and for an unknown one", async (answer, status) => {
  for (const nodes of [[Dock], []]) {
    const rig = testTree(inRoot("<Dock/>"), { nodes, mocks: { Dock: vi.fn().mockResolvedValue(answer) } });
    expect(await rig.tickUntil()).toBe(status);
  }
});

test("a rejection is an error, unless the action's failOn takes it", async () => {
  const rigFor = (error) => testTree(Drive({ speed: 1 }), { mocks: { Drive: () => Promise.reject(error) } });
  const blocked = rigFor(new RangeError("blocked"));
  expect([await blocked.tickUntil(), blocked.tree.lastFailure.reason]).toEqual(["FAILURE", "blocked"]);
  await expect(rigFor(new Error("broken")).tickUntil()).rejects.toThrow(/Drive.*broken/);
});

test("a halt aborts its signal, and the next action waits for it", async () => {
  const clock = new VirtualClock();
  const log = [];
  const mocks = {
    Low: "FFS",
    Dock: async () => void log.push(`docks at ${clock.now()}`),
    async Drive({ signal }) {
      await clock.sleep(1000, signal).catch(() => clock.sleep(15));
      log.push(`stops at ${clock.now()}`);
    },
  };
  await testTree(ReactiveFallback(Sequence(Low(), Dock()), Drive({ speed: 1 })), { clock, mocks }).tickUntil();
  expect(log).toEqual(["stops at 35", "docks at 35"]);
});

test("a result that had settled before a deadline counts", async () => {
  const clock = new VirtualClock();
  const rig = testTree(Timeout({ msec: 20 }, Dock()), { clock, mocks: { Dock: () => clock.sleep(5) } });
  rig.tick();
  await clock.advance(50);
  expect(rig.tick()).toBe("SUCCESS");
});

test("a condition's mock must answer within its call, as the condition must", () => {
  expect(() => testTree(Low(), { mocks: { Low: async () => true } }).tick()).toThrow("returned a promise");
});
