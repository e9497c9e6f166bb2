import { execFileSync } from "node:child_process";

export function quantile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.min(Math.floor(samples.length * share), samples.length - 1)];
}

export const median = (samples) => quantile(samples, 0.5);

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export function elapsedMs(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const BATCH_MS = 5;

/** The median time, in nanoseconds, of one of the `count` rounds that `play(count)` makes. It warms up first. */
export function nsPerRound(play, batches = 61) {
  let count = 1;
  for (const start = performance.now(); performance.now() - start < 200; ) {
    if (elapsedMs(() => play(count)) < BATCH_MS) count = Math.ceil(count * 1.3);
  }
  return median(Array.from({ length: batches }, () => (elapsedMs(() => play(count)) * 1e6) / count));
}

/** Heap and array buffers in use, after collecting. */
export function liveBytes() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Runs `peer_bench` on one workload of a folder. */
export function runPeer(binary, folder, workload) {
  return JSON.parse(execFileSync(binary, [folder, workload], { encoding: "utf8" }));
}

export const figure = (value) => value?.toLocaleString("en-US", { maximumFractionDigits: value < 100 ? 1 : 0 });

export const times = (ratio) => (Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : undefined);

/** Prints rows of like objects as a Markdown table, without the columns that are empty. */
export function printTable(rows) {
  const columns = Object.keys(rows[0]).filter((column) => rows.some((row) => row[column] !== undefined));
  const lines = [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((column) => `${row[column] ?? ""}`)),
  ];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index].length)));
  for (const line of lines) {
    console.log(
      `| ${line.map((cell, index) => cell[index === 0 ? "padEnd" : "padStart"](widths[index])).join(" | ")} |`,
    );
  }
}
