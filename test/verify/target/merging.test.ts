import { expect, test } from "vitest";
import { Budget } from "../../../src/verify/budget.ts";
import { Lessons } from "../../../src/verify/lessons.ts";
import { Search } from "../../../src/verify/search.ts";
import { kindsIn, recordedRuns } from "./support.ts";

/** What a search meets between ticks. With `changes`, it is another way of searching. */
function summarise(blueprint, options, lessons, changes = {}) {
  const search = Object.assign(new Search(blueprint, options, {}, lessons, new Budget(options)), changes);
  if (!search.explore()) return summarise(blueprint, options, lessons, changes);
  const { stops, simulation, found, cutShort } = search;
  return [cutShort, stops.length, simulation.reached, [...found.keys()].sort(), [...simulation.doubts].sort()];
}

function chooseBackward(question, options) {
  return options.length - 1 - Search.prototype.choose.call(this, question, options);
}

// States with clocks merge when one covers another, so their number depends on the order. Without merging, a tree
// beside a changing world is too slow.
const untimed = recordedRuns.filter(({ xml }) => !/msec=|hz=|World/.test(xml));

test.each(untimed)("the states of line $line do not depend on how they are merged", ({ blueprint, target }) => {
  const options = { target, ...kindsIn(blueprint), maxSeconds: Infinity };
  const lessons = new Lessons();
  const merged = summarise(blueprint, options, lessons);
  expect(summarise(blueprint, options, lessons, { choose: chooseBackward })).toEqual(merged);
  expect(summarise(blueprint, options, lessons, { meet: () => false })).toEqual(merged);
});
