import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { openRecording, recordFlight, recordToFile } from "tickwood/node";
import { formatRecording, parseRecording, record } from "tickwood/observe";
import { expect, test } from "vitest";
import { replay } from "../../../src/replay/exact/replay.ts";
import { randomRun, startRun } from "../../support/random-runs.ts";

const scale = Number(process.env.RUNS ?? 100) / 100;
const seed = Number(process.env.SEED ?? 16);
const timeout = 3_600_000;
const holds = (property, numRuns) => fc.assert(property, { numRuns: numRuns * scale, seed, endOnFailure: true });

function expectSameReplay(recording) {
  const times = [...recording].map(({ time }) => time);
  expect(times).toEqual(times.map(Math.abs).sort((a, b) => a - b));
  const result = replay(recording);
  expect(result.parting?.message).toBeUndefined();
  expect(result.verdict).toBe("same");
  return result.ticks;
}

/** As text, without the events that only say how the tree stood at the start. */
function newsOf(recording) {
  const { passages } = recording;
  const setupAt = passages.notes.findIndex(({ type }) => type === "setup");
  const writes = passages.notes.slice(0, setupAt).filter(({ type }) => type === "write").length;
  const shown = recording.setup.checkpoint?.details.filter(({ shown }) => shown > 0).length ?? 0;
  return [...recording]
    .slice(writes + shown)
    .map((event) => JSON.stringify({ ...event, time: 0 }, Object.keys(event).sort()));
}

async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

test("a recording that begins at any moment of a random run replays alone", { timeout }, () =>
  holds(
    fc.asyncProperty(randomRun, fc.boolean(), fc.nat(30), async (plan, isWatched, within) => {
      const { tree, step, end } = startRun(plan);
      if (isWatched) tree.observe(() => {});
      const pieces = [];
      const begin = () => pieces.push({ ...record(tree), ticks: tree.ticks });
      for (let count = 0; count < 30; count++) {
        await step();
        if (count % 3 === within % 3) begin();
        if (count !== within) continue;
        const stop = tree.observe(() => {
          stop();
          begin();
        });
      }
      await end();
      for (const { stop } of pieces) stop();
      for (const { recording, ticks } of pieces) {
        expect(expectSameReplay(parseRecording(formatRecording(recording)))).toBe(tree.ticks - ticks);
      }
    }),
    50,
  ),
);

test("the parts of a random run hold each event once, and each replays alone", { timeout }, async () => {
  let most = 0;
  await holds(
    fc.asyncProperty(randomRun, fc.integer({ min: 1, max: 30_000 }), (plan, partBytes) =>
      inFolder(async (folder) => {
        const { tree, step, end } = startRun(plan);
        const { recording, stop } = record(tree, { fineTimes: false });
        const logger = recordToFile(tree, join(folder, "run.twlog"), { partBytes });
        for (let count = 0; count < 600; count++) await step();
        await end();
        stop();
        await logger.close();
        const parts = readdirSync(folder).map((_, index) => openRecording(join(folder, `run-${index + 1}.twlog`)));
        most = Math.max(most, parts.length);
        expect(parts.map(({ cutOff }) => cutOff)).not.toContain(true);
        expect(parts.flatMap(newsOf)).toEqual(newsOf(recording));
        expect(parts.map(expectSameReplay).reduce((sum, ticks) => sum + ticks)).toBe(tree.ticks);
      }),
    ),
    5,
  );
  expect(most).toBeGreaterThan(2);
});

test("each file of a flight recorder is a stretch of the random run, and replays alone", { timeout }, () =>
  holds(
    fc.asyncProperty(randomRun, fc.integer({ min: 1, max: 200 }), fc.nat(20), (plan, keepMs, late) =>
      inFolder(async (folder) => {
        const { tree, step, end } = startRun(plan);
        const { recording, stop } = record(tree, { fineTimes: false });
        for (let count = 0; count < late; count++) await step();
        const recorder = recordFlight(tree, join(folder, "flight.twlog"), { keepMs });
        for (let count = 1; count <= 60; count++) {
          await step();
          if (count % 15 === 0) await recorder.dump();
        }
        await end();
        stop();
        await recorder.close();
        const whole = newsOf(recording).join();
        expect(readdirSync(folder).length).toBeGreaterThan(3);
        for (const name of readdirSync(folder)) {
          const dump = openRecording(join(folder, name));
          expect(whole).toContain(newsOf(dump).join());
          expectSameReplay(dump);
        }
      }),
    ),
    10,
  ),
);
