import { resolve } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Located } from "../../model/description.ts";
import { diagnostic } from "../../model/diagnostic.ts";
import { NO_ERRORS } from "../../verify/properties/properties.ts";
import type { Verification } from "../../verify/verify.ts";
import type { Coverage } from "./baseline.ts";
import { type Finding, placeOf } from "./finding.ts";

/** The search of one tree of a file. */
export interface Searched {
  readonly file: string;
  readonly blueprint: Blueprint<never>;
  readonly result: Verification;
}

const keyOf = (verdict: string, tree: string, property: string): string => `${verdict} | ${tree} | ${property}`;

/** A search's violations, and its properties that are incomplete. */
export function verdictFindings({ file, blueprint, result }: Searched): Finding[] {
  const { id, description } = blueprint;
  const tree: Located = description.trees.get(id) ?? {};
  function finding(code: string, at: Located, message: string, key: string, details: readonly string[]): Finding {
    const found = diagnostic("error", code, at, message);
    return { diagnostic: found, place: placeOf(found, file), owner: file, key, details };
  }
  const violations = result.violations.map(({ property, message, counterexample, node, advice }) => {
    const key = [keyOf("violated", id, property), ...(property === NO_ERRORS && node ? [node.id] : [])].join(" | ");
    const table = counterexample?.ticks.length ? counterexample.table.split("\n") : [];
    return finding("violated", node?.description ?? tree, `${id}: ${property}: ${message}`, key, [...table, ...advice]);
  });
  const doubts = result.properties
    .filter(({ verdict }) => verdict === "incomplete")
    .map(({ name, reasons }) =>
      finding("incomplete", tree, `${id}: ${name} is not proved.`, keyOf("incomplete", id, name), reasons),
    );
  return [...violations, ...doubts];
}

/**
 * What some searches have settled. An incomplete one may have missed a known violation. With `isWhole`, there are no
 * other trees or properties, so the entries of all others are needless.
 */
export function coverageOf(searches: readonly Searched[], isWhole: boolean): Coverage {
  const settled = new Map<string, boolean>();
  for (const { file, blueprint, result } of searches) {
    for (const { name, reasons } of result.properties) {
      settled.set(`${resolve(file)} | ${keyOf("incomplete", blueprint.id, name)}`, true);
      settled.set(`${resolve(file)} | ${keyOf("violated", blueprint.id, name)}`, reasons.length === 0);
    }
  }
  return (file, key) => {
    const id = `${resolve(file)} | ${key}`;
    // The key of an error goes on with the node that threw.
    return settled.get(id) ?? settled.get(id.slice(0, id.lastIndexOf(" | "))) ?? isWhole;
  };
}
