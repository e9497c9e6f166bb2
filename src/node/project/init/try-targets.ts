import type { Target } from "../../../model/target.ts";
import type { FileCheck } from "../../files/check-files.ts";
import { distinctFindings } from "../distinct-findings.ts";
import type { Guess } from "./guess-engine.ts";

/**
 * A team's trees mostly load on its own release, and the releases refuse different things. So this takes the `newest`, unless an
 * `older` one refuses less.
 */
export function tryTargets(
  newest: Target,
  older: readonly Target[],
  check: (target: Target) => FileCheck[],
): Guess<Target> {
  const errorsFor = (target: Target) =>
    distinctFindings(check(target)).filter(({ diagnostic }) => diagnostic.severity === "error").length;
  const inNewest = errorsFor(newest);
  let best = { value: newest, errors: inNewest };
  for (const value of older) {
    const errors = best.errors > 0 ? errorsFor(value) : 0;
    if (errors < best.errors) best = { value, errors };
  }
  const choice =
    best.value === newest
      ? "the newest. Correct it if yours is older"
      : `the newest that fits the trees best (errors: ${best.errors}, against ${inNewest} for ${newest}). Correct it if yours is another`;
  return { value: best.value, why: `Nothing names the release, so this is ${choice}` };
}
