import fc from "fast-check";
import {
  formatChromeTrace,
  formatRecording,
  jsonLinesLogger,
  parseBtlog,
  parseRecording,
  record,
  renderSvg,
  renderText,
  statisticsOf,
} from "tickwood/observe";
import { describe, expect, test } from "vitest";
import { btlogHeader } from "../../src/observe/btlog.ts";
import { replay } from "../../src/replay/exact/replay.ts";
import { rig } from "../support/rig.ts";

const MAIN = `<ReactiveSequence><Cond name="a/b" plan="SSF"/><Cond name="a/b" plan="S"/>
  <SubTree ID="Go" name="go" out="{n}"/></ReactiveSequence>`;
const GO = `<BehaviorTree ID="Go"><Sequence><Fallback><Write value="7" to="{out}"/><Sync plan="S"/></Fallback>
  <Act plan="R"/></Sequence></BehaviorTree>`;
const DEEP = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

function run(ticksBefore = 0) {
  const { tree, ticks } = rig(MAIN, { subtrees: GO });
  ticks(ticksBefore);
  const { recording } = record(tree);
  const jsonLines = [];
  jsonLinesLogger(tree, { all: true, blackboard: true, write: (line) => jsonLines.push(line) });
  ticks(1);
  if (ticksBefore === 0) ticks(2);
  return { recording, jsonLines, lines: formatRecording(recording).trimEnd().split("\n") };
}

/** What `read` gives works in all that takes a recording, or else it throws an error of our own. */
function expectSoundOrRefused(read) {
  let recording;
  try {
    recording = read();
  } catch (error) {
    expect(["Error", "LoadError"], error.stack).toContain(error.name);
    return;
  }
  for (const use of [formatRecording, formatChromeTrace, statisticsOf]) use(recording);
  try {
    replay(recording);
  } catch (error) {
    expect(error.message).toContain("cannot be built");
  }
  for (const render of [renderSvg, renderText]) expect(render(recording.outline)).not.toMatch(/undefined|native code/);
}

function placesIn(data, path = []) {
  const below = typeof data === "object" && data !== null ? Object.keys(data) : [];
  return [path, ...below.flatMap((key) => placesIn(data[key], [...path, key]))];
}

describe("a damaged recording", () => {
  test.each([
    ['"category":"Control"', '"category":"constructor"', 'the "category" of node 1'],
    [/"entries":\[.*?\]/, '"entries":5', 'the "entries" of node 4'],
    ['"direction":"input"', '"direction":"toString"', 'its "models"'],
    ['"uid":9,"parent":5', '"uid":9,"parent":2', 'the "parent" of node 9'],
    ['"version":2', `"version":${DEEP}`, "nested too deep"],
  ])("names what is wrong with %s", (sound, damaged, message) => {
    expect(() => parseRecording(run().lines.join("\n").replace(sound, damaged))).toThrow(message);
  });

  test("is refused if its tree or a value is nested too deep", () => {
    const [first, ...events] = run().lines;
    const write = `{"type":"write","tick":1,"time":0,"scope":"","key":"k","value":${DEEP}}`;
    expect(parseRecording([first, write, ...events]).ending).toContain("line 2 is damaged");
    const header = JSON.parse(first);
    const [node] = header.outline.nodes;
    header.outline.nodes = Array.from({ length: 501 }, (_, parent) => ({ ...node, uid: parent + 1, parent }));
    expect(() => parseRecording([JSON.stringify(header)])).toThrow("more than 500 deep");
  });

  test.each(["lines", "jsonLines"])("is refused or usable, whichever field of its %s is replaced", (format) => {
    const lines = run()[format].slice(0, 30);
    const places = lines.flatMap((line, index) => placesIn(JSON.parse(line), [index]));
    const strange = fc.constantFrom(
      undefined,
      null,
      5,
      -1,
      0.5,
      1e300,
      "constructor",
      "SubTree",
      "",
      [],
      [5],
      {},
      true,
    );
    const property = fc.property(fc.constantFrom(...places), strange, (place, value) => {
      const data = lines.map((line) => JSON.parse(line));
      place.slice(0, -1).reduce((inner, key) => inner[key], data)[place.at(-1)] = value;
      expectSoundOrRefused(() => parseRecording(data.map((line) => JSON.stringify(line) ?? "")));
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  test("is refused or usable, whichever byte of a .btlog is changed", () => {
    const whole = [...btlogHeader(run().recording.outline, 0), 1, 0, 0, 0, 0, 0, 1, 0, 1];
    const byte = fc.constantFrom(0, 255, ...Buffer.from('9"<>/x'));
    const property = fc.property(fc.nat(whole.length - 1), byte, (at, value) =>
      expectSoundOrRefused(() => parseBtlog(Uint8Array.from(whole.with(at, value)))),
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("JSON lines", () => {
  const shape = ({ nodes }) => nodes.map(({ parent, name }) => `${parent} ${name}`);

  test("open with the tree that their paths describe, and a blank for a node that never ran", () => {
    const { recording, jsonLines } = run();
    const opened = parseRecording([...jsonLines, '{"status":"FAILURE","ticks":3}']);
    expect(shape(opened.outline)).toEqual(shape(recording.outline).with(7, "5 (not in the log)"));
    expect([opened.outline.id, opened.length, opened.cutOff]).toEqual(["Main", jsonLines.length, false]);
  });

  test("that begin in the middle of a run get their root from the paths", () => {
    expect(shape(parseRecording(run(1).jsonLines).outline)).toEqual(["0 ReactiveSequence", "1 a/b", "1 a/b"]);
  });

  test("open up to a last line that is not whole, or that is of another tree", () => {
    const { jsonLines } = run();
    const opened = parseRecording(jsonLines.join("\n").slice(0, -5));
    expect([opened.length, opened.cutOff]).toEqual([jsonLines.length - 1, true]);
    const other = jsonLines.map((line) => line.replace("Main", "Other"));
    expect(parseRecording([...jsonLines, ...other]).ending).toContain("of another tree");
  });
});
