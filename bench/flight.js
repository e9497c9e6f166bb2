// Times the flight recorder on the shapes of real robots' trees, and watches its memory over a long run.
// Usage: npm run -s bench:flight
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { recordFlight, recordToFile } from "tickwood/node";
import { castRobot, robots } from "./support/robots.js";
import { elapsedMs, figure, geometricMean, median, printTable } from "./support/timing.js";

const TICKS = 65_536;
const MILLIONS = 20;
const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
const path = join(folder, "run.twlog");

const WAYS = {
  "No log": () => undefined,
  "Flight recorder": (tree) => recordFlight(tree, path, { on: [] }),
  ".twlog": (tree) => recordToFile(tree, path, { overwrite: true }),
  ".twlog in parts": (tree) => recordToFile(tree, path, { partBytes: 50e6, keepFiles: 2 }),
};

/** Nanoseconds a tick, of the processor in all threads and until the log is closed. */
async function cpuPerTick({ tree, play }, attach) {
  const log = attach(tree);
  play(1024);
  const before = process.cpuUsage();
  play(TICKS);
  await log?.close();
  const { user, system } = process.cpuUsage(before);
  return ((user + system) * 1000) / TICKS;
}

async function costs() {
  const rows = [];
  for (const robot of robots) {
    const stage = castRobot(robot);
    const samples = Object.values(WAYS).map(() => []);
    // One way after another, since a change of way may start a new thread.
    for (const [way, attach] of Object.values(WAYS).entries()) {
      for (let round = 0; round < 5; round++) samples[way].push(await cpuPerTick(stage, attach));
    }
    rows.push([robot.name, samples.map(median)]);
  }
  rows.push(["Geometric mean", Object.keys(WAYS).map((_, way) => geometricMean(rows.map(([, ns]) => ns[way])))]);
  const cells = (ns) => Object.fromEntries(Object.keys(WAYS).map((name, way) => [name, figure(ns[way])]));
  printTable(rows.map(([name, ns]) => ({ "CPU of a tick, ns": name, ...cells(ns) })));
}

/** Flat out, so that the memory is always full. A million ticks are nearly three hours at 100 Hz. */
async function longRun() {
  const { tree, play } = castRobot(robots.find(({ name }) => name === "navigation2"));
  const rows = [];
  const note = (when) =>
    rows.push({ "A long run": when, "Memory of the process, MB": figure(process.memoryUsage.rss() / 1e6) });
  play(TICKS);
  note("Before");
  const recorder = recordFlight(tree, path, { on: [] });
  for (let million = 1; million <= MILLIONS; million++) {
    play(1e6);
    if (million === 1 || million % 5 === 0) note(`After ${million} million ticks`);
  }
  let dumped;
  const start = performance.now();
  const callMs = elapsedMs(() => {
    dumped = recorder.dump();
  });
  const { size } = statSync(await dumped);
  const wholeMs = performance.now() - start;
  await recorder.close();
  printTable(rows);
  printTable([
    { "dump() holds the tree, ms": figure(callMs), "Until written, ms": figure(wholeMs), MB: figure(size / 1e6) },
  ]);
}

try {
  await longRun();
  await costs();
} finally {
  rmSync(folder, { recursive: true });
}
