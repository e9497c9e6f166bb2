import fc from "fast-check";
import { expect, test } from "vitest";
import { loadRun, randomRun, startRun } from "../support/random-runs.ts";

const RUNS = Number(process.env.SWAP_RUNS ?? 150);
const moments = fc.array(fc.boolean(), { minLength: 40, maxLength: 40 });

async function traceOf(run, swaps) {
  const { tree, step, end } = startRun(run);
  const trace = [];
  const note = (...parts) => trace.push(parts.join(" "));
  tree.observe(({ node, from, to, tick, halt, reason }) => note(tick, node.path, from, to, halt?.message, reason), {
    onTick: (tick, status) => note(tick, status, tree.now, tree.lastFailure?.path, tree.overdue),
    onError: ({ message }) => note(message),
  });
  for (const isSwapped of swaps) {
    if (isSwapped) tree.swap(loadRun(run.main));
    await step();
    // Each call of the program's code throws the dice.
    note(
      tree.env.seed,
      tree
        .entries()
        .map(({ scope, key, value }) => `${scope}/${key}=${value}`.slice(0, 40))
        .sort(),
    );
  }
  await end();
  return trace;
}

test("swapping to an equal blueprint changes nothing that a tree does", async () => {
  await fc.assert(
    fc.asyncProperty(randomRun, moments, async (run, swaps) => {
      expect(await traceOf(run, swaps)).toEqual(await traceOf(run, Array(swaps.length).fill(false)));
    }),
    { seed: 17, numRuns: RUNS },
  );
}, 120_000);
