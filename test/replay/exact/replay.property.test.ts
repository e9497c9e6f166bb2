import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { formatRecording, parseRecording, record } from "tickwood/observe";
import { afterAll, expect, test } from "vitest";
import { replay } from "../../../src/replay/exact/replay.ts";
import { randomRun, startRun } from "../../support/random-runs.ts";

const numRuns = Number(process.env.RUNS ?? 150);
const seed = Number(process.env.SEED ?? 16);
const STEPS = 40;

async function recordRun(plan, options?) {
  const { tree, step, end } = startRun(plan);
  const { recording, stop } = record(tree, options);
  const observed = [];
  const stopObserving = tree.observe(({ node, from, to, tick }) => observed.push([tick, node.uid, from, to]));
  for (let count = 0; count < STEPS; count++) await step();
  await end();
  stopObserving();
  stop();
  return { recording, observed, ticks: tree.ticks };
}

test("a random run replays to the same journal, from memory and from its text", { timeout: 3_600_000 }, () =>
  fc.assert(
    fc.asyncProperty(randomRun, fc.boolean(), async (plan, fineTimes) => {
      const { recording, observed, ticks } = await recordRun(plan, { fineTimes });
      const transitions = [...recording].filter(({ type }) => type === "transition");
      expect(transitions.map(({ tick, uid, from, to }) => [tick, uid, from, to])).toEqual(observed);
      const reopened = parseRecording(formatRecording(recording));
      expect(JSON.stringify([...reopened])).toBe(JSON.stringify([...recording]));
      for (const each of [recording, reopened]) {
        const result = replay(each);
        expect(result.parting?.message).toBeUndefined();
        expect(result).toEqual({ verdict: "same", ticks, inferred: [] });
      }
    }),
    { numRuns, seed, endOnFailure: true },
  ),
);
