import { build, createTree, Sleep } from "tickwood";
import { expect, test } from "vitest";
import { rig } from "../support/rig.ts";
import { stored } from "../support/snapshots.ts";

const DAY = 86_400_000;

test.each([
  [`<Timeout msec="${3 * DAY}"><Act plan="R"/></Timeout>`],
  [`<Sleep msec="${3 * DAY}"/>`],
  [`<Delay delay_msec="${3 * DAY}"><Sync plan="S"/></Delay>`],
  [`<Cooldown msec="${3 * DAY}"><Sync plan="S"/></Cooldown>`],
  [
    `<Backoff num_attempts="2" delay_msec="${3 * DAY}" max_delay_msec="${3 * DAY}" jitter="0"><Sync plan="F"/></Backoff>`,
  ],
  [
    `<PipelineSequence><RateController hz="${1000 / (3 * DAY)}"><Sync plan="S"/></RateController><Act plan="R"/></PipelineSequence>`,
  ],
])("elapsedMs counts as if the tree had waited so long: %s", (xml) => {
  const [early, late] = [2 * DAY, 10 * DAY].map((elapsedMs) => {
    const { tree, tick, clock } = rig(xml);
    tick();
    const restored = rig(xml, { snapshot: stored(tree.snapshot()), elapsedMs });
    clock.jump(elapsedMs);
    const next = restored.tick();
    expect(next).toBe(tick());
    return next;
  });
  expect(early).not.toBe(late);
});

test("a wait that ended within its Timeout counts, however late the restore", () => {
  const xml = `<Timeout msec="${3 * DAY}"><Sleep msec="${DAY}"/></Timeout>`;
  const { tree, tick } = rig(xml);
  tick();
  expect(rig(xml, { snapshot: tree.snapshot(), elapsedMs: 10 * DAY }).tick()).toBe("SUCCESS");
});

test("time does not go back when another machine's clock is behind", () => {
  const { tree, clock } = rig('<Sleep msec="5"/>');
  clock.jump(100);
  expect(rig('<Sleep msec="5"/>', { snapshot: tree.snapshot(), elapsedMs: -40 }).tree.now).toBe(100);
});

test.each([Number.NaN, Infinity, "5", null])("elapsedMs: %s is refused", (elapsedMs) => {
  const snapshot = rig('<Sleep msec="5"/>').tree.snapshot();
  expect(() => rig('<Sleep msec="5"/>', { snapshot, elapsedMs })).toThrow(/elapsedMs is a number/);
});

test("savedAt is the date, or the time of the tree's own clock", () => {
  const before = Date.now();
  const { savedAt } = createTree(build(Sleep({ msec: 5 }))).snapshot();
  expect(before <= savedAt && savedAt <= Date.now()).toBe(true);
  const { tree, clock } = rig('<Sleep msec="5"/>');
  clock.jump(70);
  expect(tree.snapshot().savedAt).toBe(70);
});
