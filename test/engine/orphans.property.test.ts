import fc from "fast-check";
import { expect, test } from "vitest";
import { Probe } from "../../src/engine/probe.ts";
import { RUNNING } from "../../src/model/status.ts";
import { randomRun, startRun } from "../support/random-runs.ts";

test("between ticks, only a cleanup runs under a parent that does not, whatever halts and errors came", async () => {
  const check = async (plan) => {
    const { tree, step, end } = startRun(plan);
    const probe = new Probe(tree);
    const runs = (node) => probe.statusOf(node) === RUNNING;
    const isOrphan = (node) => runs(node) && node.parent && !runs(node.parent) && !probe.cleanups.includes(node);
    for (let count = 0; count < 40; count++) {
      await step();
      expect(tree.blueprint.nodes.filter(isOrphan).map(({ path }) => path)).toEqual([]);
    }
    await end();
  };
  await fc.assert(fc.asyncProperty(randomRun, check), { numRuns: 400, seed: 7 });
});
