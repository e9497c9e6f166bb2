import { mock } from "node:test";
import { asyncAction, build, createTree, Sequence, Sleep, Timeout } from "tickwood";
import { checkLifecycle, testNode, testTree, VirtualClock } from "tickwood/testing";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

const Work = asyncAction("Work", { run: ({ signal }, clock) => clock.sleep(30, signal) });
const mission = build(Timeout({ msec: 500 }, Sequence(Work(), Sleep({ msec: 100 }))));

describe.each([
  ["vitest's fake timers", () => vi.useFakeTimers(), () => vi.useRealTimers()],
  ["node:test's mock timers", () => mock.timers.enable(), () => mock.timers.reset()],
])("under %s", (_, fake, restore) => {
  beforeEach(() => void fake());
  afterEach(() => void restore());

  test("tickFor and tickUntil move the virtual clock", async () => {
    const clock = new VirtualClock();
    const rig = testTree(mission, { clock, env: clock });
    expect([await rig.tickFor(50), await rig.tickUntil(), clock.now()]).toEqual(["RUNNING", "SUCCESS", 130]);
  });

  test("run() follows a virtual clock, wakes included", async () => {
    const clock = new VirtualClock();
    const ending = createTree(mission, { clock, env: clock }).run({ periodMs: Infinity });
    await clock.advance(130);
    expect([await ending, clock.pending]).toEqual(["SUCCESS", 0]);
  });

  test("one node can be tested and checked", async () => {
    expect(await testNode(Sleep, { inputs: { msec: 20 } }).tickUntil()).toBe("SUCCESS");
    expect((await checkLifecycle(Work, { env: (clock) => clock })).problems).toEqual([]);
  });
});
