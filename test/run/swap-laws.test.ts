import fc from "fast-check";
import { expect, test } from "vitest";
import { DUE } from "../../src/engine/tree-state.ts";
import { loadRun, randomRun, startRun } from "../support/random-runs.ts";

const RUNS = Number(process.env.SWAP_RUNS ?? 150);
const moments = fc.array(fc.boolean(), { minLength: 40, maxLength: 40 });

async function traceOf(run, swaps, swap) {
  const { tree, step, end } = startRun(run);
  const trace = [];
  const note = (...parts) => trace.push(parts.join(" "));
  tree.observe(({ node, from, to, tick, halt, reason }) => note(tick, node.path, from, to, halt?.message, reason), {
    onTick: (tick, status) => note(tick, status, tree.now, tree.lastFailure?.path, tree.overdue),
    onError: ({ message }) => note(message),
  });
  for (const isSwapped of swaps) {
    if (isSwapped) swap(tree);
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
      const swapped = await traceOf(run, swaps, (tree) => tree.swap(loadRun(run.main)));
      // The tick after a swap passes no waiting parent by, which any tick is free to do.
      const usual = await traceOf(run, swaps, ({ engine }) => (engine.mode |= DUE));
      expect(swapped).toEqual(usual);
    }),
    { seed: 17, numRuns: RUNS },
  );
}, 120_000);
