import { formatPosition } from "../../model/source.ts";
import { printable } from "../../model/text.ts";
import type { Counterexample } from "../../verify/evidence/counterexample.ts";
import { FINISHES, NO_ERRORS } from "../../verify/properties/names.ts";
import type { Verification, Violation } from "../../verify/verify.ts";

const JSON_VERSION = 1;

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [[title, ...lines.map((line) => indent(printable(line)))].join("\n")];
}

function shown(title: string, counterexample: Counterexample | undefined): string {
  if (!counterexample?.ticks.length) return printable(title);
  const guesses = section("This run depends on guesses:", counterexample.advice);
  return [printable(title), ...[counterexample.table, ...guesses].map(indent)].join("\n");
}

/** One mistake often makes many nodes throw, so only the first error gets its run. */
function shownViolations(violations: readonly Violation[]): string[] {
  const isError = ({ property }: Violation): boolean => property === NO_ERRORS;
  const errors = violations.filter(isError);
  const others = errors.slice(1).flatMap(({ message, advice }) => [message, ...advice.map(indent)]);
  return [
    ...[...violations.filter((violation) => !isError(violation)), ...errors.slice(0, 1)].map(
      ({ property, message, counterexample }) => shown(`${property}: ${message}`, counterexample),
    ),
    ...section("Other errors that the tree can throw:", others),
  ];
}

/** A result for people. What needs their attention comes first, and the verdict is the last line. */
export function inWords(result: Verification): string {
  const { verdict, target, states, seconds, violations, neverRun, neverFinishes: traps, properties } = result;
  const trapTitle = traps?.counterexample.ticks.length
    ? `The tree can never finish from ${traps.states} of its states. This is a short way into one:`
    : "The tree can never finish.";
  const unreached = neverRun.map(({ position, path }) => (position ? `${formatPosition(position)}: ${path}` : path));
  const isTrapShown = violations.some(({ property }) => property === FINISHES);
  // Assumptions limit a proof. A counterexample lists the guesses that it needs by itself.
  const hasProof = properties.some((each) => each.verdict === "holds" && each.name !== NO_ERRORS);
  return [
    ...shownViolations(violations),
    ...section("Why it is incomplete:", result.reasons),
    ...section("Nodes that can never run:", unreached),
    ...(traps === undefined || isTrapShown ? [] : [shown(trapTitle, traps.counterexample)]),
    ...section("Assumptions:", hasProof || verdict !== "violated" ? result.assumptions : []),
    [
      ...properties.map((property) => `  ${property.verdict.padEnd(10)}  ${printable(property.name)}`),
      `${verdict}: ${states.toLocaleString("en")} ${states === 1 ? "state" : "states"} in ${seconds.toFixed(2)} s, for ${target}`,
    ].join("\n"),
  ].join("\n\n");
}

/** A result as one line of JSON. */
export function inJson(result: Verification): string {
  const { verdict, target, states, seconds, reasons, properties, neverRun, neverFinishes: traps, assumptions } = result;
  const violations = result.violations.map(({ property, message, node, advice, counterexample, test }) => {
    return {
      property,
      message,
      path: node?.path,
      ticks: counterexample?.ticks,
      loopsFrom: counterexample?.loopsFrom,
      advice,
      test,
    };
  });
  const neverFinishes = traps && { states: traps.states, ticks: traps.counterexample.ticks };
  const fields = {
    reasons,
    properties,
    violations,
    neverRun: neverRun.map(({ path }) => path),
    neverFinishes,
    assumptions,
  };
  return printable(JSON.stringify({ verdict, target, states, seconds, ...fields, version: JSON_VERSION }));
}
