import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  build,
  condition,
  createTree,
  decorator,
  ForEach,
  input,
  key,
  literal,
  RunTree,
  Script,
  Sequence,
  SetBlackboard,
  Sleep,
  statefulAction,
  subtree,
  syncAction,
  t,
  toXml,
} from "tickwood";
import { loadFile, openRecording, recordToFile } from "tickwood/node";
import { formatRecording, parseRecording, Recording, record, writtenValue } from "tickwood/observe";
import { replay } from "tickwood/replay";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { definitionOf, recordedBlueprint } from "../../../src/replay/exact/recorded-tree.ts";
import { inRoot, rig, thrownBy } from "../../support/rig.ts";

const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.useRealTimers());

const reopened = (recording, edit = (text) => text) => parseRecording(edit(formatRecording(recording)));
const ofType = (recording, wanted) => [...recording].filter(({ type }) => type === wanted);

async function timedOut() {
  const { tree, tick, clock } = rig('<Timeout msec="25"><Act plan="R"/></Timeout>');
  const { recording } = record(tree);
  while (tick().startsWith("RUNNING")) await clock.advance(10);
  return recording;
}

test("the error that ended a run is in its place, with its message", () => {
  const Broken = condition("Broken", { tick: () => JSON.parse("{") });
  const { tree } = rig("<Sequence><Broken/></Sequence>", { nodes: [Broken] });
  const { recording } = record(tree);
  const { message } = thrownBy(() => tree.tick());
  expect([...reopened(recording)]).toMatchObject([
    { uid: 1, to: "RUNNING" },
    { type: "error", uid: 2, message },
    { uid: 1, halt: { kind: "error" } },
    { type: "tick", status: "IDLE" },
  ]);
  expect(replay(reopened(recording))).toMatchObject({ verdict: "same", ticks: 1 });
});

test.each(["state", "memory"])("so is one from a node's %s", (maker) => {
  const Broken = decorator("Broken", { [maker]: () => JSON.parse("{"), tick: () => "RUNNING" });
  const { tree } = rig("<Sequence><Broken><AlwaysSuccess/></Broken></Sequence>", { nodes: [Broken] });
  const { recording } = record(tree);
  thrownBy(() => tree.tick());
  expect(replay(recording)).toMatchObject({ verdict: "same", ticks: 1 });
});

test("a write names its writer, be it a script, work between ticks or nobody in the tree", async () => {
  const { tree, tick } = rig('<Sequence><Script code="a := 1"/><Write value="7" to="{b}" _post="c := 3"/></Sequence>');
  const { recording } = record(tree);
  tree.blackboard.set("outside", 0);
  tick();
  expect(ofType(recording, "write").map(({ key, by }) => `${key} ${by}`)).toEqual([
    "outside undefined",
    "a 2",
    "b 3",
    "c 3",
  ]);
});

test.each([
  [Number.NaN],
  [-0],
  [-Infinity],
  [2n ** 80n],
  ["é😀\ud800".repeat(200_000)],
  [Array.from({ length: 50_000 }, (_, index) => index / 3)],
  [{ $: "number", value: [undefined, { deep: -0 }] }],
])("value %# is whole in a file if the tree reads it", async (value) => {
  const { tree, tick } = rig('<SetBlackboard value="{read}" output_key="copy"/>');
  const path = join(folder, "whole.twlog");
  const logger = recordToFile(tree, path, { overwrite: true });
  tree.blackboard.set("read", value);
  tick();
  await logger.close();
  const recording = openRecording(path);
  expect(ofType(recording, "write").map(writtenValue)).toStrictEqual([value, value]);
  expect(replay(recording).verdict).toBe("same");
});

test("a long value that only the program reads stays a preview, and says so", () => {
  const { tree, tick } = rig("<AlwaysSuccess/>", { blackboard: { scan: new Array(5000).fill(1), pose: { x: 1 } } });
  const { recording } = record(tree);
  tick();
  expect(ofType(recording, "write").map(({ isPartial }) => isPartial)).toEqual([true, undefined]);
  expect(formatRecording(recording).length).toBeLessThan(3000);
});

test("a tree in code replays, with values that XML could not hold, and can be written as XML", async () => {
  const pose = t.custom("Pose", { is: (value) => "x" in value });
  const Go = statefulAction("Go", { ports: { to: input(pose) }, onStart: () => "RUNNING", onRunning: () => "SUCCESS" });
  const Part = subtree("Part", Sequence(Go({ to: { x: 1 } }), Script({ code: "half := n / RED" })));
  const root = ForEach({ items: [1, Number.NaN], item: "{n}" }, Part({ n: key("n") }));
  const tree = createTree(build(root, { enums: { RED: 2 } }));
  const { recording } = record(tree);
  await tree.run({ periodMs: 0 });
  expect(replay(reopened(recording))).toMatchObject({ verdict: "same", ticks: tree.ticks });
  const rebuilt = recordedBlueprint(reopened(recording).source, (type) => definitionOf(type, {}));
  expect(toXml(rebuilt)).toContain('<SubTree ID="Part" n="{n}"/>');
});

test("text that looks like a key replays as text", async () => {
  const Copy = subtree("Copy", SetBlackboard({ output_key: "@b", value: key("text") }));
  const root = Sequence(
    SetBlackboard({ output_key: "a", value: literal("{secret}") }),
    Copy({ text: literal("{secret}") }),
  );
  const tree = createTree(build(root), { blackboard: { secret: 1 } });
  const { recording } = record(tree);
  tree.tick();
  expect(replay(reopened(recording))).toMatchObject({ verdict: "same" });
  const again = createTree(recordedBlueprint(reopened(recording).source, (type) => definitionOf(type, {})));
  again.tick();
  expect(Object.fromEntries(again.blackboard)).toEqual({ a: "{secret}", b: "{secret}" });
});

test("a run on the machine's clock replays, and so does the tree that RunTree ran", async () => {
  const inner = build(Sequence(Sleep({ msec: 3 }), syncAction("Note", { tick() {} })()));
  const tree = createTree(build(Sequence(Sleep({ msec: 4 }), RunTree({ tree: inner }))), { onReport() {} });
  const { recording } = record(tree);
  await tree.run({ periodMs: 1 });
  expect(replay(reopened(recording))).toMatchObject({ verdict: "same", ticks: tree.ticks });
});

test("it holds every file of its tree, and replays when those are gone", () => {
  const texts = {
    "main.xml": inRoot('<SubTree ID="Old"/>', '<include path="old.xml"/>'),
    "old.xml": '<root><BehaviorTree ID="Old"><SequenceStar><AlwaysFailure/></SequenceStar></BehaviorTree></root>',
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
  const tree = createTree(loadFile(join(folder, "main.xml")));
  for (const name of Object.keys(texts)) rmSync(join(folder, name));
  const { recording } = record(tree);
  tree.tick();
  expect(reopened(recording).source.files.map(({ text }) => text)).toEqual(Object.values(texts));
  expect(replay(reopened(recording)).verdict).toBe("same");
});

test.each([
  [15, "In the recording tick 3 ends as RUNNING, but in the replay Main/Timeout/Act is halted"],
  [99, "in the replay Main/Timeout/Act is called"],
])("built-in nodes really run: with a limit of %s ms the run is another", async (limit, words) => {
  const edit = (text) => text.replace('{"name":"msec","value":"25"}', `{"name":"msec","value":"${limit}"}`);
  const { verdict, parting } = replay(reopened(await timedOut(), edit));
  expect([verdict, parting.message]).toEqual(["different", expect.stringContaining(words)]);
});

test("a script that would write something else is named, and the run is kept up to there", () => {
  const { tree, ticks } = rig('<Script code="n += 1"/>', { blackboard: { n: 5 } });
  const { recording } = record(tree);
  ticks(2);
  const result = replay(
    reopened(recording, (text) => text.replaceAll("n += 1", "n += 2")),
    { keepsRun: true },
  );
  expect(result.parting).toMatchObject({
    tick: 1,
    message: "In the recording {n} becomes 6, but in the replay {n} becomes 7.",
  });
  expect([...result.run].at(-1)).toMatchObject({ key: "n", value: 7 });
});

test("a loss ends the replay there, and an end that is cut off is told", async () => {
  const recording = await timedOut();
  const cut = replay(reopened(recording, (text) => text.slice(0, -2)));
  expect(cut).toMatchObject({ verdict: "same", ticks: 3, inferred: [expect.stringContaining("The recording ends")] });
  recording.append({ type: "loss", tick: 9, time: 90, count: 3 });
  expect(replay(recording)).toMatchObject({ verdict: "unanswered", ticks: 4, parting: { tick: 9, time: 90 } });
});

test("a recording with no source is not replayed", async () => {
  const { parting, verdict } = replay(new Recording((await timedOut()).outline));
  expect([verdict, parting.message]).toEqual(["unanswered", expect.stringContaining("source")]);
});

test.each([
  ["the machine's", { clock: undefined }, (ms) => vi.advanceTimersByTime(ms)],
  ["a virtual", {}, (ms, clock) => vi.advanceTimersByTime(ms) && clock.jump(ms * 50)],
])("the time of day is right across a pause, on %s clock", (_, options, wait) => {
  vi.useFakeTimers({ now: 1e12, toFake: ["Date", "performance"] });
  const { tree, tick, clock } = rig('<Act plan="R"/>', options);
  const { recording } = record(tree);
  const walls = [];
  for (const pauseMs of [0, 0, 60_000, 0, 0]) {
    if (pauseMs > 0) tree.pause();
    wait(pauseMs, clock);
    tree.resume();
    wait(10, clock);
    walls.push(Date.now());
    tick();
  }
  const opened = reopened(recording);
  expect(ofType(opened, "tick").map((event) => opened.wallClockAt(event))).toEqual(walls);
});

test("a tick like an earlier one takes a few bytes, and a walk of the changes passes it by", () => {
  const { tree, ticks } = rig(
    '<ReactiveSequence><Cond plan="S"/><Script code="n += 1; same := 1"/><Act plan="R"/></ReactiveSequence>',
    { blackboard: { n: 0 } },
  );
  vi.useFakeTimers({ toFake: ["Date"] });
  const { recording } = record(tree);
  ticks(1000);
  expect(formatRecording(recording).length).toBeLessThan(20_000);
  const changes = [];
  recording.forEachChange((event) => changes.push(event));
  expect(changes.filter(({ tick }) => tick === 500)).toMatchObject([{ key: "n", value: 500 }, { type: "tick" }]);
  expect(ofType(changes, "tick")).toHaveLength(1000);
});
