// Times async actions and the run loop, and soaks them in a million starts and halts.
// Usage: npm run -s bench:async
import { getEventListeners } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { asyncAction, build, createTree, KeepRunningUntilFailure, ScriptCondition, Timeout, WaitUntil } from "tickwood";
import { figure, liveBytes, median, quantile, times } from "./support/timing.js";

const untilAborted = (signal) =>
  new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));

async function wakeLatency() {
  let settle;
  let tickedAt;
  const Wait = asyncAction("Wait", {
    run: () =>
      new Promise((resolve) => {
        settle = resolve;
      }),
  });
  const tree = createTree(build(KeepRunningUntilFailure(Wait())));
  tree.observe(({ to }) => {
    if (to === "SUCCESS") tickedAt = performance.now();
  });
  const running = tree.run({ periodMs: Infinity });
  const samples = [];
  for (let round = 0; round < 1000; round++) {
    await sleep(1);
    const settledAt = performance.now();
    settle();
    while (!(tickedAt >= settledAt)) await nextTurn();
    samples.push((tickedAt - settledAt) * 1000);
    await nextTurn();
  }
  tree.halt();
  settle();
  await running;
  console.log(
    `From a settled promise to its tick: median ${figure(median(samples))} µs, 99th percentile ${figure(quantile(samples, 0.99))} µs.`,
  );
}

async function idleCost() {
  const tree = createTree(build(WaitUntil(ScriptCondition({ code: "go" }))), { blackboard: { go: false } });
  const running = tree.run({ periodMs: Infinity });
  await sleep(500);
  const before = process.cpuUsage();
  await sleep(2000);
  const { user, system } = process.cpuUsage(before);
  console.log(
    `A waiting event-driven tree: ${tree.ticks} tick, and ${figure((user + system) / 1000)} ms of CPU in 2 s.`,
  );
  tree.halt();
  await running;
}

async function nsPerCycle(cycle) {
  const start = performance.now();
  for (let round = 0; round < 5000; round++) await cycle();
  return ((performance.now() - start) * 1e6) / 5000;
}

async function startAndHalt() {
  const tree = createTree(build(asyncAction("Work", { run: ({ signal }) => untilAborted(signal) })()));
  function bare() {
    const controller = new AbortController();
    const work = untilAborted(controller.signal);
    controller.abort();
    return work;
  }
  function ours() {
    tree.tick();
    tree.halt();
    return tree.settled();
  }
  const pairs = [];
  for (let round = 0; round < 21; round++) pairs.push([await nsPerCycle(bare), await nsPerCycle(ours)]);
  const [bareNs, oursNs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  console.log(
    `A start, halt and wind-down: ${figure(oursNs)} ns; ${times(oursNs / bareNs)} a bare AbortController with a promise (${figure(bareNs)} ns).`,
  );
}

async function soak() {
  const { signal: outer } = new AbortController();
  const Work = asyncAction("Work", {
    run({ signal, defer }) {
      const timer = setTimeout(() => {}, 60_000);
      defer(() => clearTimeout(timer));
      return untilAborted(signal);
    },
  });
  const tree = createTree(build(Timeout({ msec: 60_000 }, Work())));
  const heap = [];
  for (let cycle = 1; cycle <= 1_000_000; cycle++) {
    const running = tree.run({ periodMs: 1000, signal: outer });
    tree.halt();
    await running;
    if (cycle % 200_000 === 0) {
      await nextTurn();
      heap.push(figure(liveBytes() / 1024));
    }
  }
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout" || kind === "Immediate").length;
  console.log(`A million runs and halts: the heap after each 200,000 is ${heap.join(", ")} KB.`);
  console.log(`Left over: ${timers} timers, ${getEventListeners(outer, "abort").length} listeners.`);
}

for (const measure of [wakeLatency, idleCost, startAndHalt, soak]) await measure();
