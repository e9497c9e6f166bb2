import fc from "fast-check";
import { verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { randomTree } from "../support/random-trees.ts";
import { treeOf } from "./support.ts";

const NAMES = ["A", "B", "C"];
const KINDS = ["conditions", "sync", "stateful", "async"];

/** All that the ticks of a tree can show, if the search is small enough. */
function explore(blueprint, declared) {
  const seen = new Set();
  function note(tick) {
    const shown = [tick.status, NAMES.filter(tick.running), NAMES.filter(tick.succeeded)].join(" ");
    // In its first call, a predicate only shows what it asks.
    if (tick.ran("all")) seen.add(shown);
    return true;
  }
  const { reasons } = verify(blueprint, { ...declared, always: { note }, given: ["g"], maxMegabytes: 0.3 });
  return reasons.some((reason) => reason.includes("reached its limit")) ? undefined : seen;
}

test("whatever a tree does with leaves of some kinds, it can do with unknown ones", () => {
  const kinds = fc.array(fc.constantFrom(...KINDS), { minLength: 3, maxLength: 3 });
  const property = fc.property(randomTree(fc.constantFrom(...NAMES), []), kinds, (xml, chosen) => {
    const blueprint = treeOf(`<Fallback name="all">${xml}<Sequence><AlwaysFailure/><A/><B/><C/></Sequence></Fallback>`);
    const declared = Object.fromEntries(
      KINDS.map((kind) => [kind, NAMES.filter((_, index) => chosen[index] === kind)]),
    );
    const unknown = explore(blueprint, {});
    fc.pre(unknown !== undefined);
    expect([...(explore(blueprint, declared) ?? [])].filter((tick) => !unknown.has(tick))).toEqual([]);
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
}, 240_000);
