import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../src/verify/budget.ts";
import { Lessons } from "../../src/verify/lessons.ts";
import { Search } from "../../src/verify/search.ts";
import { randomTree } from "../support/random-trees.ts";
import { treeOf } from "./support.ts";

// Trees too large to enumerate. If a key left out something that matters, what is reached would depend on which of two
// merged states came first.

/** Tries the options last first. */
class Backward extends Search {
  choose(question, options) {
    return options.length - 1 - super.choose(question, options);
  }
}

/** Plays every tick to its end. */
class Unmerged extends Search {
  meet() {
    return false;
  }
}

const LEAVES = [
  ...[
    "P",
    "P",
    "Q",
    'R x="{n}"',
    "Stateful",
    "Stateful",
    "Async",
    "Any",
    "Sync",
    'Sleep msec="5"',
    'Sync to="{g}"',
    'Async to="{n}"',
  ],
  ...[
    'Script code="g := !g"',
    'Script code="n := n == 1 ? 2 : 1"',
    'ScriptCondition code="n > 1"',
    'WasEntryUpdated entry="n"',
  ],
];
const CONTROLS = ["Unknown", 'UtilityFallback scores="g ? 1 : 3; 2"'];

function explore(Kind, blueprint, options, lessons) {
  for (;;) {
    const search = new Kind(blueprint, options, { finishes: true }, lessons, new Budget(options));
    if (search.explore()) return search;
  }
}

function summarise({ stops, simulation, found, cutShort }) {
  return cutShort ?? { states: stops.length, reached: simulation.reached, violated: [...found.keys()].sort() };
}

test("the states between ticks are the same in any order of search, and without merging within ticks", () => {
  let compared = 0;
  const property = fc.property(randomTree(fc.constantFrom(...LEAVES), CONTROLS), (xml) => {
    const all = '<Sequence><RunOnce><Script code="g := false; n := 1"/></RunOnce>';
    const body = `${all}${xml}<P/><Q/><R/><Sync/><Stateful/><Async/></Sequence>`;
    const blueprint = treeOf(body);
    const options = {
      conditions: ["P", "Q", "R"],
      sync: ["Sync"],
      stateful: ["Stateful"],
      async: ["Async"],
      maxMegabytes: 0.3,
    };
    const lessons = new Lessons();
    const merged = summarise(explore(Search, blueprint, options, lessons));
    fc.pre(typeof merged === "object");
    for (const Kind of [Backward, Unmerged]) {
      const other = summarise(explore(Kind, blueprint, { ...options, maxMegabytes: 100, maxSeconds: 1 }, lessons));
      if (typeof other === "object") expect(other).toEqual(merged);
      compared += Number(typeof other === "object");
    }
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
  expect(compared).toBeGreaterThan(60);
}, 240_000);
