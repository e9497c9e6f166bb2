import { resolve } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Located } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { formatPosition } from "../../model/source.ts";
import { NO_ERRORS } from "../../verify/properties/names.ts";
import type { Verification, Violation } from "../../verify/verify.ts";
import type { Coverage } from "./baseline.ts";
import { type Finding, placeOf } from "./finding.ts";

/** The search of one tree of a file. */
export interface Searched {
  readonly file: string;
  readonly blueprint: Blueprint<never>;
  readonly result: Verification;
}

const MOST_GUESSES = 6;

const keyOf = (...parts: readonly string[]): string => parts.join(" | ");

const treeOf = ({ blueprint }: Searched): Located => blueprint.description.trees.get(blueprint.id) ?? {};

function finding({ file }: Searched, found: Diagnostic, about: readonly string[], details: readonly string[]): Finding {
  return { diagnostic: found, place: placeOf(found, file), owner: file, key: keyOf(found.code, ...about), details };
}

/** The run is shown for the first violation of each property. */
function violationFindings(searched: Searched, violations: readonly Violation[]): Finding[] {
  const { id } = searched.blueprint;
  return violations.map((violation) => {
    const { property, message, counterexample, node, advice } = violation;
    const isShown = counterexample?.ticks.length && violations.find((each) => each.property === property) === violation;
    const details = [...(isShown ? counterexample.table.split("\n") : []), ...advice];
    const isError = property === NO_ERRORS;
    // An error's message starts with its place, which the diagnostic has too.
    const place = node?.position && `${formatPosition(node.position)}: `;
    const said = isError ? message.replace(place ?? "", "") : `${property}, in ${id}: ${message}`;
    const found = diagnostic("error", "violated", node?.description ?? treeOf(searched), said);
    return finding(searched, found, [id, property, ...(isError && node ? [node.id] : [])], details);
  });
}

/** For a tree of which a proof is asked: its violations, and its properties that are incomplete. */
export function verdictFindings(searched: Searched): Finding[] {
  const { blueprint, result } = searched;
  const doubts = result.properties
    .filter(({ verdict }) => verdict === "incomplete")
    .map(({ name, reasons }) => {
      const found = diagnostic("error", "incomplete", treeOf(searched), `${name}, in ${blueprint.id}: not proved.`);
      return finding(searched, found, [blueprint.id, name], reasons);
    });
  return [...violationFindings(searched, result.violations), ...doubts];
}

/** Whether no declaration can remove a violation. */
export const isCertain = ({ advice }: Violation): boolean => advice.length === 0;

/** For a tree of which nobody has asked a proof: the errors that are certain, and one warning for all that rest on guesses. */
export function errorFindings(searched: Searched): Finding[] {
  const { blueprint, result } = searched;
  const certain = violationFindings(searched, result.violations.filter(isCertain));
  const guessed = result.violations.filter((violation) => !isCertain(violation));
  if (guessed.length === 0) return certain;
  const guesses = [...new Set(guessed.flatMap(({ advice }) => advice))];
  const more = guesses.length > MOST_GUESSES ? [`There are ${guesses.length - MOST_GUESSES} more such guesses.`] : [];
  const message = `The tree "${blueprint.id}" may throw an error, if some guesses about its nodes are right. Declare what you know of them.`;
  const found = diagnostic("warning", "may-throw", guessed[0].node?.description ?? treeOf(searched), message);
  return [...certain, finding(searched, found, [blueprint.id], [...guesses.slice(0, MOST_GUESSES), ...more])];
}

/**
 * What some searches have settled. An incomplete one may have missed a known violation. With `isWhole`, there are no
 * other trees or properties, so the entries of all others are needless.
 */
export function coverageOf(searches: readonly Searched[], isWhole: boolean): Coverage {
  const settled = new Map<string, boolean>();
  for (const { file, blueprint, result } of searches) {
    const path = resolve(file);
    for (const { name, verdict } of result.properties) {
      settled.set(keyOf(path, "incomplete", blueprint.id, name), true);
      settled.set(keyOf(path, "violated", blueprint.id, name), verdict === "holds" || result.reasons.length === 0);
    }
    if (result.reasons.length > 0) settled.set(keyOf(path, "may-throw", blueprint.id), false);
  }
  return (file, key) => {
    const id = keyOf(resolve(file), key);
    // The key of an error goes on with the node that threw.
    return settled.get(id) ?? settled.get(id.slice(0, id.lastIndexOf(" | "))) ?? isWhole;
  };
}
