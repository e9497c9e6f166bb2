import {
  formatChromeTrace,
  formatRecording,
  parseRecording,
  record,
  statisticsOf,
  watchEvents,
  watchStatistics,
} from "tickwood/observe";
import { expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const MAIN = `<ReactiveSequence><Cond name="ok" plan="SSF"/><SubTree ID="Go" name="go" out="{n}"/></ReactiveSequence>`;
const GO = `<BehaviorTree ID="Go"><Parallel>
  <Write value="7" to="{out}"/><Act name="left" plan="R"/><Act name="right" plan="R"/>
</Parallel></BehaviorTree>`;

async function recorded(ticks = 3) {
  const { tree, tick, clock } = rig(MAIN, { subtrees: GO });
  const { recording } = record(tree);
  const { statistics } = watchStatistics(tree);
  for (let count = 0; count < ticks; count++) {
    tick();
    await clock.advance(10);
  }
  return { tree, recording, statistics };
}

test("an outline has each node's place, source line and entries", async () => {
  const { recording } = await recorded();
  expect(recording.outline.nodes[4]).toMatchObject({
    uid: 5,
    parent: 4,
    category: "Action",
    scope: "go",
    entries: [{ port: "to", scope: "", key: "n" }],
    source: { line: 2, text: expect.stringContaining("<Write") },
  });
});

test("a recording gives back the events that it was given, however many", () => {
  const { tree, ticks } = rig(MAIN, { subtrees: GO });
  const { recording } = record(tree);
  const events = [];
  watchEvents(tree, (event) => events.push(event));
  ticks(600);
  expect([...recording].map(({ by, ...event }) => event)).toEqual(events);
  for (const index of [4000, 17, 16, 4001, 0]) expect(recording.at(index)).toMatchObject(events[index]);
  expect(events).toContainEqual({ type: "write", tick: 1, time: 0, scope: "", key: "n", value: 7 });
  expect(() => recording.at(recording.length)).toThrow(RangeError);
});

test("one that begins in the middle of a run starts with how the tree stands", async () => {
  const { tree } = await recorded(1);
  expect([...record(tree).recording].map(({ uid, key }) => uid ?? key)).toEqual([1, 3, 4, 5, 6, 7, "n"]);
});

test("its text opens up to the last whole record, wherever it is cut", async () => {
  const { recording } = await recorded();
  const text = formatRecording(recording);
  for (let length = text.indexOf("\n"); length <= text.length; length++) {
    const opened = parseRecording(text.slice(0, length).split("\n"));
    const ticks = text.slice(0, length + 1).match(/^\[.*\n/gm)?.length - 1;
    expect([...opened]).toEqual([...recording].filter(({ tick }) => tick <= ticks));
    expect(opened.cutOff).toBe(text[length] !== "\n" && text[length - 1] !== "\n");
    expect(opened.ending !== undefined).toBe(opened.cutOff);
  }
  expect(parseRecording(text.slice(0, -3)).ending).toBe(
    "The recording ends after tick 2, at 0.010 s, since it was cut off or is still being written.",
  );
});

test("damage and a later version are named", async () => {
  const [header, ...lines] = formatRecording((await recorded()).recording).split("\n");
  for (const damage of ["[99,0,0]", "null", '{"pattern":[6401]}', '{"pattern":[-99]}', "\0\0"]) {
    const at = lines.findLastIndex((line) => line.startsWith("["));
    const opened = parseRecording([header, ...lines.toSpliced(at, 0, damage)]);
    expect(opened.at(opened.length - 1)).toMatchObject({ type: "tick", tick: 2 });
    expect(opened.ending).toContain(`after tick 2, at 0.010 s, since line ${at + 2} is damaged`);
  }
  expect(() => parseRecording([header.replace('"version":2', '"version":3')])).toThrow("version 3");
  expect(() => parseRecording([header.replace('"parent":4', '"parent":5')])).toThrow("line 1 is damaged");
  expect(() => parseRecording([header.slice(0, 60)])).toThrow("cut off");
});

test("statistics count and time each node, and keep its last result after the reset", async () => {
  const { recording, statistics } = await recorded();
  expect(statistics[1]).toMatchObject({ name: "ok", successes: 2, failures: 1, lastResult: "FAILURE", lastTick: 3 });
  expect(statistics[5]).toMatchObject({ halts: 1, totalMs: 20, lastResult: "HALTED", lastReason: "ok failed" });
  expect(statisticsOf(recording)).toEqual(statistics);
});

test.each([2, 3])("after %i ticks a trace's slices nest, with concurrent nodes on separate tracks", async (ticks) => {
  const open = new Map();
  const slices = {};
  for (const event of JSON.parse(formatChromeTrace((await recorded(ticks)).recording))) {
    if (event.ph === "B") open.set(event.tid, [...(open.get(event.tid) ?? []), event]);
    if (event.ph !== "E") continue;
    const begin = open.get(event.tid).pop();
    slices[begin.name] = { track: event.tid, micros: event.ts - begin.ts, ...event.args };
  }
  expect([...open.values()].flat()).toEqual([]);
  expect(slices.left.track).not.toBe(slices.right.track);
  expect(slices.left).toMatchObject(ticks === 3 ? { micros: 20_000, why: "ok failed" } : { result: "RUNNING" });
});
