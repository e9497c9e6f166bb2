import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { loadXml } from "tickwood";
import { publishGroot2 } from "tickwood/groot2";
import { openRecording, recordFlight, recordToFile, serveViewer } from "tickwood/node";
import { consoleLogger, Debugger, jsonLinesLogger, record, watchStatistics } from "tickwood/observe";
import { replay } from "tickwood/replay";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { attach, until } from "../support/groot2-client.ts";
import { Database, zmq } from "../support/native.ts";
import { pageOf } from "../support/page-client.ts";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { inRoot, rig, watch } from "../support/rig.ts";

const BEFORE = '<Parallel><Act name="gone" plan="R"/><Act name="stays" plan="RRS"/></Parallel>';
const AFTER =
  '<Parallel><Timeout msec="99"><Act name="stays" plan="RRS"/></Timeout><Sync name="new" plan="S"/></Parallel>';

/** A tree whose `play` ticks once, swaps, and ticks to its end. */
function edited() {
  const made = rig(BEFORE);
  const swap = (main = AFTER) => made.tree.swap(loadXml(inRoot(main), { nodes: plannedLeaves }));
  function play() {
    made.tick();
    made.clock.jump(5);
    swap();
    made.ticks(2);
  }
  return { ...made, swap, play };
}

const namesOf = ({ nodes }) => nodes.map(({ name }) => name).join(" ");

/** What each leaf of a recording did. */
function storyOf(recording) {
  const { nodes } = recording.outline;
  return [...recording]
    .filter(({ type, uid, from, to }) => type === "transition" && (to !== "IDLE" || from === "RUNNING") && uid > 1)
    .map(({ uid, to }) => `${nodes[uid - 1].name}:${to}`)
    .filter((line) => !line.startsWith("Timeout") && line !== "new:RUNNING")
    .join(" ");
}
const STORIES = ["gone:RUNNING stays:RUNNING gone:IDLE", "stays:RUNNING new:SUCCESS stays:SUCCESS"];

test("an observer hears of the halts, then of the swap, then of the new parents", () => {
  const { tree, tick, swap } = edited();
  tick();
  const seen = watch(tree);
  tree.observe(() => {}, {
    onSwap: ({ oldNodes, partnerOf }) => seen.push(oldNodes.map((old) => partnerOf(old)?.uid ?? "-").join("")),
  });
  const later = watch(tree);
  swap();
  expect(later).toEqual(["gone:halted", "Timeout:RUNNING"]);
  expect(seen).toContain("1-3");
});

test("statistics stay with their nodes", () => {
  const { tree, play } = edited();
  const { statistics } = watchStatistics(tree);
  play();
  expect(statistics.map(({ uid, name, successes, totalMs }) => [uid, name, successes, totalMs])).toEqual([
    [1, "Parallel", 1, 5],
    [2, "Timeout", 1, 0],
    [3, "stays", 1, 5],
    [4, "new", 1, 0],
  ]);
});

test("text loggers name each node as it was then", () => {
  const { tree, play } = edited();
  const [lines, objects] = [[], []];
  consoleLogger(tree, { write: (line) => lines.push(line) });
  jsonLinesLogger(tree, { write: (line) => objects.push(JSON.parse(line)) });
  play();
  expect(lines.join("\n")).toContain("HALTED   Main/Parallel/gone: a swap changed or removed gone");
  expect(objects.filter(({ name }) => name === "stays").map(({ uid, path }) => `${uid} ${path}`)).toEqual([
    "3 Main/Parallel/stays",
    "3 Main/Parallel/Timeout/stays",
  ]);
  expect(objects.filter(({ uid }) => uid === 2).map(({ name }) => name)).toEqual([
    "gone",
    "gone",
    "Timeout",
    "Timeout",
  ]);
});

test("a recording goes on in another part, and each replays", () => {
  const { tree, play } = edited();
  const { parts, stop } = record(tree);
  play();
  stop();
  expect(parts.map(storyOf)).toEqual(STORIES);
  expect(parts.map((part) => replay(part).parting)).toEqual([undefined, undefined]);
});

test.each([".twlog", ".btlog", ".jsonl", ...(Database ? [".db3"] : [])])(
  "a %s goes on in another file",
  async (ext) => {
    const folder = folderWith({});
    const { tree, play, reports } = edited();
    const logger = recordToFile(tree, join(folder, `run${ext}`));
    play();
    await logger.close();
    const parts = [`run${ext}`, `run-1${ext}`].map((name) => openRecording(join(folder, name)));
    expect(parts.map(storyOf)).toEqual(STORIES);
    expect([basename(logger.path), parts.map(({ cutOff }) => cutOff), reports]).toEqual([
      `run-1${ext}`,
      [false, false],
      [],
    ]);
    if (ext === ".twlog") expect(parts.map((part) => replay(part).parting)).toEqual([undefined, undefined]);
  },
);

test("a flight recorder keeps what came before a swap, and forgets it in time", async () => {
  const folder = folderWith({});
  const { tree, play, tick, clock } = edited();
  const dumps = [];
  const options = { on: [], keepMs: 1000, keepFiles: 1, onDump: (dump) => dumps.push(dump) };
  const recorder = recordFlight(tree, join(folder, "run.twlog"), options);
  onTestFinished(() => recorder.close());
  play();
  expect(basename(await recorder.dump())).toBe("run-2.twlog");
  const parts = dumps[0].parts.map((path) => openRecording(path));
  expect(parts.map(storyOf)).toEqual(STORIES);
  expect(parts.map((part) => replay(part).parting)).toEqual([undefined, undefined]);
  clock.jump(2000);
  tick();
  await recorder.dump();
  expect(readdirSync(folder)).toEqual(["run-3.twlog"]);
});

test("a breakpoint stays with its node, or goes with it", () => {
  const { tree, swap } = edited();
  const controls = new Debugger(tree, { wait() {} });
  for (const uid of [2, 3]) controls.setBreakpoint({ uid, position: "before" });
  swap('<Parallel><Sync plan="S"/><Sync plan="F"/><Act name="stays" plan="RRS"/></Parallel>');
  expect(controls.breakpoints).toEqual([{ uid: 4, position: "before" }]);
});

test("the viewer's page gets the new tree, and how it stands", async () => {
  const { tree, tick, swap } = edited();
  const viewer = await serveViewer(tree, { port: 0 });
  onTestFinished(() => viewer.close());
  const page = await pageOf(viewer.url);
  tick();
  await page.until(({ events }) => events.some(({ type }) => type === "tick"));
  page.events = [];
  swap();
  await page.until(({ open, events }) => open.outline.nodes.length === 4 && events.some(({ uid }) => uid === 3));
  expect(namesOf(page.open.outline)).toBe("Parallel Timeout stays new");
  expect(page.events.slice(-3).map(({ uid, to }) => `${uid}:${to}`)).toEqual(["1:RUNNING", "2:RUNNING", "3:RUNNING"]);
});

test.skipIf(!zmq)("a Groot2 client gets the new tree", async () => {
  const { tree, tick, swap } = edited();
  const publisher = await publishGroot2(tree, { port: 0 });
  onTestFinished(publisher.close);
  const { trees } = await attach(publisher.port);
  tick();
  swap();
  await until(() => expect(trees.map(namesOf)).toEqual(["Parallel gone stays", "Parallel Timeout stays new"]));
});
