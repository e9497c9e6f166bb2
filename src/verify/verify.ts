import { Blueprint } from "../compile/blueprint.ts";
import type { TreeNode } from "../define/tree-node.ts";
import type { Target } from "../model/target.ts";
import { select } from "../stand-ins/select.ts";
import { listAssumptions } from "./assumptions.ts";
import { Budget, OverBudget } from "./budget.ts";
import { type Counterexample, tellRun } from "./evidence/counterexample.ts";
import { advisedForCode } from "./evidence/for-code.ts";
import { writeTest } from "./evidence/test-source.ts";
import { Lessons } from "./lessons.ts";
import { type Claims, checkOptions, searchesOf, type VerifyOptions } from "./options.ts";
import { FINISHES, NO_ERRORS, nameOf, namesOf } from "./properties/names.ts";
import type { Subject } from "./properties/properties.ts";
import { CERTAIN, Search } from "./search.ts";

/** `holds` is only said after an exhaustive search, in which the nodes that the property names did run. */
export type VerifyVerdict = "holds" | "violated" | "incomplete";

/** One way in which a property is violated. */
export interface Violation {
  /** As in `guard BatteryOk:Drive`, a predicate's name, or `no errors`. */
  readonly property: string;
  readonly message: string;
  /** The node that is most to do with it. */
  readonly node?: TreeNode;
  /** Which declarations would rule its counterexample out, where that rests on guesses. */
  readonly advice: readonly string[];
  /** There is none where the fault is that something never happens. */
  readonly counterexample?: Counterexample;
  /** A test that fails until the fault is mended. It uses `blueprint`, `test`, `assert` and `replay`. */
  readonly test?: string;
}

/** What became of one property. */
export interface PropertyVerdict {
  readonly name: string;
  readonly verdict: VerifyVerdict;
  /** Why it is incomplete, if it is. */
  readonly reasons: readonly string[];
}

/** What `verify` found. */
export interface Verification {
  readonly verdict: VerifyVerdict;
  /** The engine that the verdict is about. */
  readonly target: Target;
  /** How many distinct states it met, between ticks and within them. */
  readonly states: number;
  readonly seconds: number;
  /** Why a search was not exhaustive, or a property says nothing. */
  readonly reasons: readonly string[];
  /** Each property that was asked for, and `no errors`. */
  readonly properties: readonly PropertyVerdict[];
  readonly violations: readonly Violation[];
  /** After an exhaustive search: the nodes that can never run, without those below them. */
  readonly neverRun: readonly TreeNode[];
  /** After an exhaustive search: how many states the tree can never finish from, and a short run into one. */
  readonly neverFinishes?: { readonly states: number; readonly counterexample: Counterexample };
  readonly assumptions: readonly string[];
}

/** What one search has shown. The search itself is let go, since the next may need its memory. */
interface Outcome extends Pick<Verification, "states" | "reasons" | "properties" | "violations"> {
  readonly findings?: Pick<Verification, "neverRun" | "neverFinishes" | "assumptions">;
}

/** Why a property is not proved, although no run violates it. An error may hide the runs that it is about. */
function whyEmpty({ selector, nodes, mayBeAbsent }: Subject, reached: readonly boolean[], canThrow: boolean): string[] {
  const unreached = nodes.filter(({ index }) => !reached[index]);
  const isAll = unreached.length === nodes.length;
  if (canThrow && unreached.length > 0)
    return [
      `${isAll ? selector : unreached[0].path} never runs, maybe because an error comes first. Fix the error first.`,
    ];
  return isAll && !mayBeAbsent ? [`${selector} can never run, so this property proves nothing.`] : [];
}

function judge(name: string, violations: readonly Violation[], reasons: readonly string[]): PropertyVerdict {
  if (violations.some(({ property }) => property === name)) return { name, verdict: "violated", reasons: [] };
  return { name, verdict: reasons.length === 0 ? "holds" : "incomplete", reasons };
}

/** `first` is the outcome of the first search, which looks for errors and makes the findings. */
function explore(
  blueprint: Blueprint<never>,
  options: VerifyOptions,
  claims: Claims,
  budget: Budget,
  first?: Outcome,
): Outcome {
  const wanted = (claims.reachable ?? []).map((selector) => ({ selector, nodes: select(blueprint, selector) }));
  const lessons = new Lessons();
  let search: Search;
  try {
    do search = new Search(blueprint, options, claims, lessons, budget);
    while (!search.explore());
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const reasons = [error.message];
    return { states: 0, reasons, properties: namesOf(claims).map((name) => judge(name, [], reasons)), violations: [] };
  }

  const { simulation, cutShort } = search;
  const { reached } = simulation;
  const gaps = [...(cutShort === undefined ? [] : [cutShort]), ...simulation.doubts];
  const isExhaustive = gaps.length === 0;
  const told = new Set<string>();
  const violations = [...search.found.values()].flatMap((found): Violation | [] => {
    const { property, message, node } = found;
    // Each counterexample takes time to tell, so past the cap one error stands for all.
    if (told.size === told.add(property).size && budget.isOverrun) return [];
    const counterexample = tellRun(blueprint, options, claims, lessons, found);
    const test = writeTest(property, options, counterexample.ticks);
    return {
      property,
      message,
      node: node && blueprint.nodes[node.index],
      advice: counterexample.advice,
      counterexample,
      test,
    };
  });
  const canThrow = (first?.violations ?? violations).some(({ property }) => property === NO_ERRORS);
  const properties = [...search.properties.subjects].map(([name, subjects]) =>
    judge(
      name,
      violations,
      isExhaustive ? [...new Set(subjects.flatMap((each) => whyEmpty(each, reached, canThrow)))] : gaps,
    ),
  );
  const states = search.graph.size;
  if (first !== undefined) return { states, reasons: gaps.filter((gap) => gap !== CERTAIN), properties, violations };

  for (const { selector, nodes } of wanted) {
    const property = nameOf.reachable(selector);
    if (isExhaustive && !nodes.some(({ index }) => reached[index]))
      violations.push({ property, message: `${selector} can never run`, node: nodes[0], advice: [] });
    properties.push(judge(property, violations, gaps));
  }
  const traps = isExhaustive ? search.findTraps() : undefined;
  const neverFinishes = traps && {
    states: traps.count,
    counterexample: tellRun(blueprint, options, claims, lessons, traps),
  };
  if (claims.finishes && neverFinishes !== undefined) {
    const { counterexample } = neverFinishes;
    const message = `${counterexample.ticks.length === 0 ? "" : "after this run, "}the tree can never finish`;
    violations.push({ property: FINISHES, message, advice: counterexample.advice, counterexample });
  }
  if (claims.finishes) properties.push(judge(FINISHES, violations, gaps));
  const neverRun = blueprint.records.filter(
    ({ index, parent }) => isExhaustive && !reached[index] && (!parent || reached[parent.index]),
  );
  const findings = { neverRun, neverFinishes, assumptions: listAssumptions(simulation, options) };
  return { states, reasons: gaps, properties, violations, findings };
}

/** Explores every behaviour of a tree on the real engine, with its own leaves free to do anything that their kind can. */
export function verify(blueprint: Blueprint<never>, options: VerifyOptions = {}): Verification {
  return advisedForCode(verifyForCommand(blueprint, options));
}

/** The same, with advice in the flags of the command line. */
export function verifyForCommand(blueprint: Blueprint<never>, options: VerifyOptions): Verification {
  if (!(blueprint instanceof Blueprint)) throw new TypeError("verify() takes what loadXml() or build() returns.");
  checkOptions(options);
  const budget = new Budget(options);
  const searches = searchesOf(options);
  const outcomes: Outcome[] = [];
  for (const claims of searches) {
    budget.shareAmong(searches.length - outcomes.length);
    outcomes.push(explore(blueprint, options, claims, budget, outcomes[0]));
  }
  const violations = outcomes.flatMap((outcome) => outcome.violations);
  const properties = [
    ...outcomes.flatMap((outcome) => outcome.properties),
    judge(NO_ERRORS, violations, outcomes[0].reasons),
  ];
  const reasons = [...new Set([...outcomes, ...properties].flatMap((each) => each.reasons))];
  return {
    verdict: violations.length > 0 ? "violated" : reasons.length > 0 ? "incomplete" : "holds",
    target: options.target ?? "tickwood",
    states: outcomes.reduce((sum, { states }) => sum + states, 0),
    seconds: budget.seconds,
    reasons,
    properties,
    violations,
    neverRun: [],
    assumptions: [],
    ...outcomes[0].findings,
  };
}
