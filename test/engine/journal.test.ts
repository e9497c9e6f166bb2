import { syncAction } from "tickwood";
import { watchEvents } from "tickwood/observe";
import { VirtualClock } from "tickwood/testing";
import { describe, expect, test, vi } from "vitest";
import { rig, thrownBy, watch } from "../support/rig.ts";

test("each write stands in its place among the transitions", () => {
  const { tree, tick } = rig('<Sequence><Write value="1" to="{n}"/><Write value="2" to="{n}"/></Sequence>');
  const seen = [];
  watchEvents(tree, ({ type, uid, to, value }) => {
    if (type !== "tick" && to !== "IDLE") seen.push(type === "write" ? `n=${value}` : `${uid}:${to}`);
  });
  tick();
  expect(seen.join(" ")).toBe("1:RUNNING 2:RUNNING n=1 2:SUCCESS 3:RUNNING n=2 3:SUCCESS 1:SUCCESS");
});

test("an error stands before the halts that it causes", () => {
  const { tree, tick } = rig('<ReactiveSequence><Cond name="c" plan="SX"/><Act name="a" plan="R"/></ReactiveSequence>');
  tick();
  const seen = [];
  tree.observe(({ node, halt }) => halt && seen.push(node.name), { onError: (error) => seen.push(error) });
  const error = thrownBy(tick);
  expect(seen).toEqual([error, "a", "ReactiveSequence"]);
});

test("a tick of more entries than one batch holds is heard whole, in order", () => {
  const names = Array.from({ length: 5000 }, (_, index) => `n${index}`);
  const { tree, tick } = rig(`<Sequence>${names.map((name) => `<Sync name="${name}" plan="S"/>`).join("")}</Sequence>`);
  const seen = watch(tree);
  tick();
  expect(seen).toEqual([
    "Sequence:RUNNING",
    ...names.flatMap((name) => [`${name}:RUNNING`, `${name}:SUCCESS`]),
    ...names.map((name) => `${name}:IDLE`),
    "Sequence:SUCCESS",
    "Sequence:IDLE",
  ]);
});

describe("the clock", () => {
  const Slow = syncAction("Slow", {
    tick(_, env) {
      env.time += 5;
    },
  });

  test.each([
    [true, [5, 10]],
    [false, [0, 0]],
  ])("with fineTimes: %s, two slow nodes end at %j", (fineTimes, expected) => {
    const env = { time: 0 };
    const { tree } = rig("<Sequence><Slow/><Slow/></Sequence>", {
      nodes: [Slow],
      env,
      clock: { now: () => env.time, schedule: () => () => {} },
    });
    const times = [];
    watchEvents(tree, ({ uid, to, time }) => uid > 1 && to === "SUCCESS" && times.push(time), { fineTimes });
    tree.tick();
    expect(times).toEqual(expected);
  });

  function readingsInTick(main, prepare) {
    const clock = new VirtualClock();
    const { tree } = rig(main, { clock });
    prepare?.(tree);
    tree.tick();
    const now = vi.spyOn(clock, "now");
    tree.tick();
    return now.mock.calls.length;
  }
  const guarded = `<ReactiveSequence>${'<Cond plan="S"/>'.repeat(20)}<Act plan="R"/></ReactiveSequence>`;
  const timed = `<Parallel>${'<Timeout msec="50"><Sleep msec="40"/></Timeout>'.repeat(20)}</Parallel>`;
  const observeTwice = (tree) => [watch(tree), watch(tree)];

  test("is not read for a tick that needs no time", () => expect(readingsInTick(guarded)).toBe(0));
  test("is read once for all observers", () => expect(readingsInTick(guarded, observeTwice)).toBe(1));
  test("is read once for all timers", () => expect(readingsInTick(timed, observeTwice)).toBe(1));
});
