import type { NodeRecord } from "../../engine/node-record.ts";
import type { NodeModel } from "../../model/description.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Release } from "../../model/release.ts";
import { Problems } from "../problems.ts";
import { checkFlow } from "./check-flow.ts";
import { checkKeys, type Surroundings } from "./check-keys.ts";
import { checkTimeouts } from "./check-timeouts.ts";
import { type Guess, outcomesOf } from "./outcomes.ts";

/** What is known of a tree besides its nodes' definitions. */
export interface Knowledge extends Surroundings {
  readonly models?: ReadonlyMap<string, NodeModel>;
  readonly guess?: Guess;
  readonly release?: Release;
}

/** Warns of what is likely to go wrong once an expanded tree runs. */
export function warnOfTree(records: readonly NodeRecord[], known: Knowledge, problems: Problems): void {
  checkKeys(records, known.models ?? new Map(), known, problems);
  checkFlow(records, outcomesOf(records, known.guess), known.release, problems);
  checkTimeouts(records, problems);
}

/** All warnings of a tree from code, with those that came up as it was built, in the order of its nodes. */
export function warningsInCode(
  records: readonly NodeRecord[],
  given: readonly string[],
  early: readonly Diagnostic[],
): Diagnostic[] {
  const problems = new Problems();
  problems.adopt(early);
  warnOfTree(records, { given, mayGetAnyKey: () => false }, problems);
  const indexes = new Map<string | undefined, number>(records.map(({ path, index }) => [path, index]));
  return problems.diagnostics.sort((a, b) => (indexes.get(a.path) ?? 0) - (indexes.get(b.path) ?? 0));
}
