// Times the file loggers and the opening of their files.
// Usage: npm run -s bench:logging
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openRecording, recordToFile } from "tickwood/node";
import { elapsedMs, figure, median, printTable } from "./support/timing.js";
import { cast, workloads } from "./support/workloads.js";

const TRANSITIONS = 1_000_000;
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
  const { trees, play } = cast(workload(name));
  const logger = recordToFile(trees[0], path, { overwrite: true });
  const start = performance.now();
  const tickingMs = elapsedMs(() => play(ticks));
  await logger.close();
  if (logger.lost > 0) throw new Error(`${path} lost ${logger.lost} events.`);
  return { ms: performance.now() - start, tickingMs };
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
  for (const extension of [".twlog", ".btlog", ".db3"]) rows.push(await format(extension, true));
  for (const extension of [".json", ".jsonl"]) rows.push(await format(extension, false));
  printTable(rows);
} finally {
  rmSync(folder, { recursive: true });
}
