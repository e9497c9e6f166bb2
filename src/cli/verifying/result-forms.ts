import { formatPosition } from "../../model/source.ts";
import { printable } from "../../model/text.ts";
import type { Counterexample } from "../../verify/evidence/counterexample.ts";
import type { Verification } from "../../verify/verify.ts";

const JSON_VERSION = 1;
/** In characters. A longer test is only written to a file. */
const LONGEST_TEST = 4000;

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [[title, ...lines.map((line) => indent(printable(line)))].join("\n")];
}

function shown(title: string, counterexample: Counterexample | undefined): string {
  if (!counterexample?.ticks.length) return printable(title);
  const guesses = section("This run rests on guesses:", counterexample.advice);
  return [printable(title), ...[counterexample.table, ...guesses].map(indent)].join("\n");
}

/** A result for people, with the verdict last. Given what goes before it, the first test is shown too. */
export function inWords(result: Verification, testPreamble: string | undefined): string {
  const { verdict, target, states, seconds, violations, neverRun, neverFinishes: traps, properties } = result;
  const test = violations.find((violation) => violation.test !== undefined)?.test;
  const isShort = test !== undefined && test.length <= LONGEST_TEST;
  const trapTitle = traps?.counterexample.ticks.length
    ? `The tree can never finish from ${traps.states} of its states. This is a short way into one:`
    : "The tree can never finish.";
  const unreached = neverRun.map(({ position, path }) => (position ? `${formatPosition(position)}: ${path}` : path));
  const isTrapShown = violations.some(({ property }) => property === "finishes");
  return [
    ...section("Assumptions:", result.assumptions),
    ...section("Nodes that can never run:", unreached),
    ...(traps === undefined || isTrapShown ? [] : [shown(trapTitle, traps.counterexample)]),
    ...(isShort && testPreamble
      ? [`A test that fails until it is mended:\n${indent(`${testPreamble}\n\n${test}`)}`]
      : []),
    ...violations.map(({ property, message, counterexample }) => shown(`${property}: ${message}`, counterexample)),
    ...section("Why it is incomplete:", result.reasons),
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
