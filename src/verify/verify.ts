import { Blueprint } from "../compile/blueprint.ts";
import type { TreeNode } from "../define/tree-node.ts";
import { select } from "../stand-ins/select.ts";
import { listAssumptions } from "./assumptions.ts";
import { type Counterexample, tellRun } from "./evidence/counterexample.ts";
import { writeTest } from "./evidence/test-source.ts";
import { Lessons } from "./lessons.ts";
import { checkOptions, type VerifyOptions } from "./options.ts";
import { NO_ERRORS } from "./properties/properties.ts";
import { Search } from "./search.ts";

/** `holds` is only said after an exhaustive search. */
export type VerifyVerdict = "holds" | "violated" | "incomplete";

/** One way in which a property is violated. */
export interface Violation {
  /** As in `guard BatteryOk:Drive`, a predicate's name, or `no errors`. */
  readonly property: string;
  readonly message: string;
  /** There is none where the fault is that something never happens. */
  readonly counterexample?: Counterexample;
  /** A test that fails until the fault is mended. It uses `blueprint`, `test`, `assert` and `replay`. */
  readonly test?: string;
}

/** What `verify` found. */
export interface Verification {
  readonly verdict: VerifyVerdict;
  /** How many distinct states it met, between ticks and within them. */
  readonly states: number;
  readonly seconds: number;
  /** Why the search was not exhaustive. It was if there are none. */
  readonly reasons: readonly string[];
  /** Each property that was asked for, and `no errors`. */
  readonly properties: readonly { readonly name: string; readonly verdict: VerifyVerdict }[];
  readonly violations: readonly Violation[];
  /** After an exhaustive search: the nodes that can never run, without those below them. */
  readonly neverRun: readonly TreeNode[];
  /** After an exhaustive search: how many states the tree can never finish from, and a shortest run into one. */
  readonly neverFinishes?: { readonly states: number; readonly counterexample: Counterexample };
  readonly assumptions: readonly string[];
}

/** Explores every behaviour of a tree on the real engine, with its own leaves free to do anything that their kind can. */
export function verify(blueprint: Blueprint<never>, options: VerifyOptions = {}): Verification {
  if (!(blueprint instanceof Blueprint)) throw new TypeError("verify() takes what loadXml() or build() returns.");
  checkOptions(options);
  const startedAt = performance.now();
  const wanted = (options.reachable ?? []).map((selector) => ({ selector, nodes: select(blueprint, selector) }));
  const lessons = new Lessons();
  let search: Search;
  do search = new Search(blueprint, options, lessons, startedAt);
  while (!search.explore());

  const { simulation, cutShort } = search;
  const { reached } = simulation;
  const reasons = [...(cutShort === undefined ? [] : [cutShort]), ...simulation.doubts];
  const isExhaustive = reasons.length === 0;
  const violations = [...search.found.values()].map(({ property, message, run }): Violation => {
    const counterexample = tellRun(blueprint, options, lessons, run);
    return { property, message, counterexample, test: writeTest(property, options, counterexample.ticks) };
  });
  const names = [...search.properties.names];
  for (const { selector, nodes } of wanted) {
    const property = `reachable ${selector}`;
    names.push(property);
    if (!isExhaustive || nodes.some(({ index }) => reached[index])) continue;
    violations.push({ property, message: `${selector} can never run` });
  }
  const traps = isExhaustive ? search.findTraps() : undefined;
  const neverFinishes = traps && {
    states: traps.count,
    counterexample: tellRun(blueprint, options, lessons, traps.run),
  };
  if (options.finishes) names.push("finishes");
  if (options.finishes && neverFinishes !== undefined) {
    const { counterexample } = neverFinishes;
    const when = counterexample.ticks.length === 0 ? "" : "after this run, ";
    violations.push({ property: "finishes", message: `${when}the tree can never finish`, counterexample });
  }

  const judge = (isViolated: boolean): VerifyVerdict =>
    isViolated ? "violated" : isExhaustive ? "holds" : "incomplete";
  return {
    verdict: judge(violations.length > 0),
    states: search.graph.size,
    seconds: (performance.now() - startedAt) / 1000,
    reasons,
    properties: [...names, NO_ERRORS].map((name) => ({
      name,
      verdict: judge(violations.some(({ property }) => property === name)),
    })),
    violations,
    neverRun: blueprint.records.filter(
      ({ index, parent }) => isExhaustive && !reached[index] && (!parent || reached[parent.index]),
    ),
    neverFinishes,
    assumptions: listAssumptions(simulation, options),
  };
}
