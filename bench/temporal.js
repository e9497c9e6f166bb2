// Missions on Temporal against the same workflows written by hand: the length of a history, and missions a second.
// Usage: npm run -s bench:temporal -- [--missions 100] [--rounds 3]
import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { startServer } from "../examples/fleet/server.js";
import { figure, median, printTable } from "./support/timing.js";
import { inBatches } from "./temporal/in-batches.js";
import { createWorker, historyOf, MISSIONS, runMission } from "./temporal/missions.js";

const AT_ONCE = 50;
const options = { missions: { type: "string", default: "100" }, rounds: { type: "string", default: "3" } };
const { missions: count, rounds } = parseArgs({ options }).values;

const { address, client, stop } = await startServer();

/** The CPU time is this process's: the worker's and the client's, without the server's. */
async function speedOf(mission, side) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await inBatches(Array.from({ length: count }), AT_ONCE, () => runMission(client, mission, side));
  const { user, system } = process.cpuUsage(cpu);
  return { rate: (1000 * count) / (performance.now() - start), cpuMs: (user + system) / 1000 / count };
}

async function compare(mission) {
  const [tree, hand] = await Promise.all(["tree", "hand"].map((side) => historyOf(client, mission, side)));
  assert.deepEqual(tree.steps, hand.steps);
  const speeds = { tree: [], hand: [] };
  for (let round = 0; round < rounds; round++) {
    // The server slows as it fills, so the sides take turns to be first.
    for (const side of round % 2 ? ["hand", "tree"] : ["tree", "hand"]) speeds[side].push(await speedOf(mission, side));
  }
  const pair = (ours, theirs) => ours && `${figure(ours)} / ${figure(theirs)}`;
  const timed = (name) => pair(...[speeds.tree, speeds.hand].map((all) => median(all.map((each) => each[name]))));
  if (tree.events > 1.2 * hand.events) process.exitCode = 1;
  return {
    "Mission, as a tree / by hand": mission.name,
    Events: pair(tree.events, hand.events),
    Ratio: (tree.events / hand.events).toFixed(2),
    Bytes: pair(tree.bytes, hand.bytes),
    "Missions a second": timed("rate"),
    "Worker's CPU, ms each": timed("cpuMs"),
  };
}

const worker = await createWorker(address);
const rows = await worker.runUntil(async () => {
  // A warm-up.
  if (rounds > 0) for (const side of ["tree", "hand"]) await speedOf(MISSIONS[2], side);
  return inBatches(MISSIONS, 1, compare);
});
printTable(rows);
await stop();
