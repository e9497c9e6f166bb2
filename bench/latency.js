// The worst ticks, and the garbage that steady ticking makes.
// Usage: npm run -s bench:latency -- [--seconds 60]
import { PerformanceObserver } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bytesPerTick } from "./support/garbage.js";
import { figure, nsPerRound, printTable, quantile } from "./support/timing.js";
import { cast, workloads } from "./support/workloads.js";

const seconds = Number(parseArgs({ options: { seconds: { type: "string", default: "60" } } }).values.seconds);
const stages = workloads
  .filter(({ trees }) => trees === undefined)
  .map((workload) => ({ name: workload.name, ...cast(workload) }));
for (const { play } of [...stages, ...stages]) nsPerRound(play, 5);

let collections = 0;
new PerformanceObserver((list) => {
  collections += list.getEntries().length;
}).observe({ entryTypes: ["gc"] });

/** Collections that happen while `work` runs. Their reports arrive a turn or two later. */
async function collectionsDuring(work) {
  globalThis.gc();
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  const before = collections;
  work();
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  return collections - before;
}

const ticks = seconds * 1000;
const garbage = [];
for (const { play } of stages)
  garbage.push({ bytes: bytesPerTick(play), collections: await collectionsDuring(() => play(ticks)) });

// Each millisecond, every workload is ticked once. The thread sleeps between, as a robot's does.
const samples = stages.map(() => new Float64Array(ticks));
const sleeper = new Int32Array(new SharedArrayBuffer(4));
const start = performance.now();
for (let tick = 0; tick < ticks; tick++) {
  Atomics.wait(sleeper, 0, 0, start + tick - performance.now());
  for (let index = 0; index < stages.length; index++) {
    const before = performance.now();
    stages[index].play(1);
    samples[index][tick] = (performance.now() - before) * 1000;
  }
}

printTable(
  stages.map(({ name }, index) => ({
    Workload: name,
    "Median, µs": figure(quantile(samples[index], 0.5)),
    "99.9th percentile": figure(quantile(samples[index], 0.999)),
    Worst: figure(quantile(samples[index], 1)),
    "Bytes a tick": garbage[index].bytes,
    [`Collections in ${figure(ticks)} ticks`]: garbage[index].collections,
  })),
);
