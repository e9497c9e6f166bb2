// Times the file loggers and the opening of their files.
// Usage: npm run bench:logging -- [PEER]
// PEER is a program that is called as `PEER TREE.xml TICKS OUT.btlog`, ticks that workload under BehaviorTree.CPP's
// FileLogger2, and prints {"ms":…,"calls":…}: the time from its first tick until the logger is closed.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openRecording, recordToFile } from "tickwood/node";
import { elapsedMs, figure, median, printTable, times } from "./support/timing.js";
import { cast, workloads } from "./support/workloads.js";

const TRANSITIONS = 1_000_000;
const ROUNDS = 5;
const [peer] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
const workload = (name) => workloads.find((each) => each.name === name);

/** How many ticks of a workload make a million transitions. */
function ticksFor(name) {
  const { trees, play } = cast(workload(name));
  let count = 0;
  trees[0].observe(() => count++);
  play(256);
  return Math.ceil((TRANSITIONS * 256) / count);
}

/** Ticks in a tight loop. `ms` lasts until the file is closed. */
async function write(name, ticks, path) {
  const { trees, agents, play } = cast(workload(name));
  const logger = recordToFile(trees[0], path, { overwrite: true });
  const start = performance.now();
  const tickingMs = elapsedMs(() => play(ticks));
  await logger.close();
  if (logger.lost > 0) throw new Error(`${path} lost ${logger.lost} events.`);
  return { ms: performance.now() - start, tickingMs, calls: agents[0].calls };
}

async function againstPeer(name) {
  const ticks = ticksFor(name);
  const xml = fileURLToPath(new URL(`workloads/${name}.xml`, import.meta.url));
  const ours = [];
  const theirs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const { ms, calls } = await write(name, ticks, join(folder, "ours.btlog"));
    ours.push(ms);
    if (peer === undefined) continue;
    const other = JSON.parse(execFileSync(peer, [xml, ticks, join(folder, "theirs.btlog")], { encoding: "utf8" }));
    if (other.calls !== calls) throw new Error(`${name} made ${calls} calls, and ${other.calls} in the peer.`);
    theirs.push(other.ms);
  }
  return {
    "Writing .btlog": name,
    Ticks: figure(ticks),
    "Tickwood, ms": figure(median(ours)),
    "FileLogger2, ms": figure(median(theirs)),
    Speed: times(median(theirs) / median(ours)),
  };
}

/** `preempt` halts a node in every tick, so its recording is full of causes. */
async function format(extension, opens) {
  const path = join(folder, `run${extension}`);
  const { ms, tickingMs } = await write("preempt", ticksFor("preempt"), path);
  const openings = opens ? Array.from({ length: 3 }, () => elapsedMs(() => openRecording(path))) : [];
  return {
    "A million transitions": extension,
    "Ticking, ms": figure(tickingMs),
    "Until closed, ms": figure(ms),
    MB: figure(statSync(path).size / 1e6),
    "Opening, ms": figure(median(openings)),
  };
}

try {
  const rows = [];
  for (const name of ["guarded", "preempt", "wide", "nested"]) rows.push(await againstPeer(name));
  printTable(rows.splice(0));
  console.log();
  for (const extension of [".twlog", ".btlog", ".db3"]) rows.push(await format(extension, true));
  for (const extension of [".json", ".jsonl"]) rows.push(await format(extension, false));
  printTable(rows);
} finally {
  rmSync(folder, { recursive: true });
}
