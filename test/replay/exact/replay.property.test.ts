import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { openRecording, recordToFile } from "tickwood/node";
import { formatRecording, parseRecording, record } from "tickwood/observe";
import { replay } from "tickwood/replay";
import { afterAll, expect, test } from "vitest";
import { randomRun, startRun } from "../../support/random-runs.ts";

const numRuns = Number(process.env.RUNS ?? 150);
const seed = Number(process.env.SEED ?? 16);
const STEPS = 40;
const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function recordRun(plan, options?, path?) {
  const { tree, step, end } = startRun(plan);
  const logger = path && recordToFile(tree, path, { ...options, overwrite: true });
  const { recording, stop } = record(tree, options);
  const observed = [];
  const stopObserving = tree.observe(({ node, from, to, tick }) => observed.push([tick, node.uid, from, to]));
  for (let count = 0; count < STEPS; count++) await step();
  await end();
  stopObserving();
  stop();
  await logger?.close();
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

test("its file has the same events, and replays", { timeout: 3_600_000 }, () =>
  fc.assert(
    fc.asyncProperty(randomRun, fc.boolean(), async (plan, fineTimes) => {
      const path = join(folder, "run.twlog");
      const { recording, ticks } = await recordRun(plan, { fineTimes }, path);
      const opened = openRecording(path);
      expect(JSON.stringify([...opened])).toBe(JSON.stringify([...recording]));
      const { verdict, run, ...result } = replay(opened, { keepsRun: true });
      expect([verdict, result.ticks, run.length]).toEqual(["same", ticks, opened.length]);
    }),
    { numRuns: Math.ceil(numRuns / 5), seed: seed + 1, endOnFailure: true },
  ),
);

test("with any one result turned round, it is found different just there", { timeout: 3_600_000 }, () =>
  fc.assert(
    fc.asyncProperty(randomRun, fc.nat(), async (plan, choice) => {
      const { recording } = await recordRun(plan);
      const lines = formatRecording(recording).trimEnd().split("\n").map(JSON.parse);
      const isResult = (step) => step >= 64 && (step & 63) < 16 && [2, 3].includes(step & 7);
      const places = lines.flatMap(({ pattern = [] }) =>
        pattern.flatMap((step, at) => (isResult(step) ? [[pattern, at]] : [])),
      );
      fc.pre(places.length > 0);
      const [pattern, at] = places[choice % places.length];
      pattern[at] ^= 1;
      const tampered = parseRecording(lines.map((line) => JSON.stringify(line)));
      const first = [...tampered].find(({ to }, index) => to !== recording.at(index).to);
      expect(replay(tampered)).toMatchObject({
        verdict: "different",
        parting: { tick: first.tick, recordedUid: first.uid },
      });
    }),
    { numRuns: Math.ceil(numRuns / 3), seed: seed + 2, endOnFailure: true },
  ),
);
