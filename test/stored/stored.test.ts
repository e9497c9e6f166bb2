// Each folder here holds what one release wrote. Its files are never written again.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { openRecording } from "tickwood/node";
import { formatRecording, jsonLinesLogger, parseRecording } from "tickwood/observe";
import { replay } from "tickwood/replay";
import { describe, expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const textOf = (name) => readFileSync(pathOf(name), "utf8");
const linesOf = (name) =>
  textOf(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("what 0.1.0 stored", () => {
  test("a snapshot goes on", () => {
    const { xml, snapshot, next } = JSON.parse(textOf("0.1.0/snapshot.json"));
    const { clock, ticks } = rig(xml, { snapshot });
    clock.jump(60);
    expect(ticks(next.length)).toEqual(next);
  });

  test.each(linesOf("0.1.0/snapshots.jsonl"))("snapshot %# goes on", ({ xml, subtrees, snapshot, next, entries }) => {
    const { tree, env, clock, tick } = rig(xml, { subtrees, snapshot, preemption: "start-first" });
    env.step = snapshot.ticks;
    const played = next.map(() => {
      clock.jump(10);
      try {
        return tick();
      } catch (error) {
        return `ERROR ${error.path}`;
      }
    });
    expect([played, tree.entries()]).toEqual([next, entries]);
  });

  const saved = Object.fromEntries(linesOf("0.1.0/endings.jsonl").map(({ name, ...rest }) => [name, rest]));
  const restored = (name, options?) => rig(saved[name].xml, { snapshot: saved[name].snapshot, ...options });

  test.each(["finished", "halted"])("the snapshot of a %s run does nothing again", async (name) => {
    const { tree, calls } = restored(name);
    expect([await tree.run(), calls(), tree.snapshot().ending]).toEqual(["IDLE", "", { status: "IDLE" }]);
  });

  test("a tick goes on from that of a halted run, with its memory", () => {
    expect(restored("halted").tick()).toBe("RUNNING Job:start");
  });

  test("that of a new tree runs, and a key $ in it means nothing", async () => {
    const { tree } = restored("new");
    expect([await tree.run(), tree.blackboard.get("price")]).toEqual(["SUCCESS", { $: "bigint", value: "5" }]);
  });

  test("a snapshot counts elapsedMs, but has no savedAt", () => {
    expect(restored("running", { elapsedMs: 50 }).tick()).toBe("SUCCESS");
    const elapsedMs = Date.now() - saved.running.snapshot.savedAt;
    expect(() => restored("running", { elapsedMs })).toThrow(/version 1 has no savedAt/);
  });

  test("a snapshot goes on in an edited tree, given the old one", () => {
    const { xml, snapshot } = saved.running;
    const edited = xml.replace("</Sequence>", '<Sync name="thank" plan="S"/></Sequence>');
    expect(() => rig(edited, { snapshot })).toThrow(/Give its blueprint as takenOf/);
    expect(() => rig(edited, { snapshot, takenOf: rig("<Job/>").blueprint })).toThrow(/not that tree either/);
    expect(rig(edited, { snapshot, takenOf: rig(xml).blueprint, elapsedMs: 50 }).tick()).toBe("SUCCESS thank");
  });

  const events = linesOf("0.1.0/run.jsonl").map(({ version, id, name, path, ...event }) => event);

  test("a .twlog opens whole, with the events that the .jsonl of that run has", () => {
    const recording = openRecording(pathOf("0.1.0/run.twlog"));
    expect([[...recording], recording.cutOff]).toEqual([events, false]);
    expect([...parseRecording(formatRecording(recording))]).toEqual(events);
  });

  test("a .jsonl opens whole, with the tree that the .twlog of that run has", () => {
    const recording = openRecording(pathOf("0.1.0/run.jsonl"));
    const shape = ({ outline }) => outline.nodes.map(({ parent, id, name }) => [parent, id, name]);
    expect([[...recording], recording.cutOff]).toEqual([events, false]);
    expect(shape(recording)).toEqual(shape(openRecording(pathOf("0.1.0/run.twlog"))));
  });

  test("a .btlog opens whole", () => {
    const steps = (all) =>
      all.filter(({ uid, from, to }) => uid && from !== "SKIPPED" && to !== "SKIPPED").map(({ uid, to }) => [uid, to]);
    expect(steps([...openRecording(pathOf("0.1.0/run.btlog"))])).toEqual(steps(events));
  });

  test("JSON lines are still written as they were", () => {
    const { tree, tick } = rig('<Fallback><Cond plan="S"/></Fallback>');
    const lines = [];
    jsonLinesLogger(tree, { all: true, write: (line) => lines.push(line) });
    tick();
    expect(lines[0]).toBe(textOf("0.1.0/run.jsonl").split("\n")[1]);
  });
});

test.each(["\n", "\r\n", "\r"])("a .twlog of version 2 opens whole and replays, with lines that end in %j", (end) => {
  const recording = parseRecording(textOf("twlog-2/run.twlog").replaceAll("\n", end));
  expect([recording.length, recording.cutOff]).toEqual([467, false]);
  expect(replay(recording)).toMatchObject({ verdict: "same", ticks: 42 });
});

test("a .twlog of version 2 that begins in mid-run replays from its checkpoint", () => {
  const recording = parseRecording(textOf("twlog-2/mid-run.twlog"));
  expect([recording.length, recording.cutOff]).toEqual([67, false]);
  expect(replay(recording)).toMatchObject({ verdict: "same", ticks: 13 });
});

describe("a snapshot of version 2", () => {
  const saved = Object.fromEntries(linesOf("snapshot-2/snapshots.jsonl").map(({ name, ...rest }) => [name, rest]));
  const restored = (name, options?) => rig(saved[name].xml, { snapshot: saved[name].snapshot, ...options });

  test("has its values", () => {
    expect(restored("values").tree.blackboard.get("values")).toEqual([
      new Date(5),
      new Map([[1n, new Set([undefined, 0, Number.NaN])]]),
      ...[new Float32Array([1.5]), Buffer.from("hi"), new Uint8Array([1]).buffer],
      ...[/a/g, new URL("https://example.com/"), new RangeError("no")],
      ...[{ $: 1 }, { "\0": "\ud800" }, {}],
    ]);
  });

  test("goes on, in an edited tree too", () => {
    const { xml, snapshot } = saved.running;
    const edited = xml.replace("</Sequence>", '<Sync name="thank" plan="S"/></Sequence>');
    expect([29, 30].map((elapsedMs) => restored("running", { elapsedMs }).tick())).toEqual(["RUNNING", "SUCCESS"]);
    expect(rig(edited, { snapshot, elapsedMs: 30 }).tick()).toBe("SUCCESS thank");
  });

  test("has its failure", async () => {
    const { tree, calls } = restored("failed");
    expect([await tree.run(), tree.lastFailure.reason, calls()]).toEqual(["FAILURE", "timed out after 5 ms", ""]);
  });

  test("has its abort, and what is to be undone", async () => {
    const { tree, clock, calls } = restored("aborted");
    const run = tree.run().catch(({ message }) => message);
    await clock.advance(50);
    expect([await run, calls()]).toEqual(["cancelled", "refund"]);
  });

  test("has its plan, and the place in it", () => {
    expect(restored("inner", { elapsedMs: 50 }).tick()).toBe("SUCCESS ship");
  });
});
