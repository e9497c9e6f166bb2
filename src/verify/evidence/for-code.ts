import { respellFlags, type Spelling } from "../../check/advice.ts";
import type { Verification } from "../verify.ts";
import type { Counterexample } from "./counterexample.ts";
import { toSource } from "./test-source.ts";

const OPTION_OF_FLAG: Readonly<Record<string, string>> = {
  condition: "conditions",
  sequence: "sequences",
  period: "periodMs",
};

const asOption: Spelling = (flag, value) => {
  if (flag === "cpp") return "readCppModels()";
  if (flag === "with" || flag === "nodes") return `the loader's option \`${flag}\``;
  const option = OPTION_OF_FLAG[flag] ?? flag;
  if (value === undefined) return `the option \`${option}\``;
  return `${option}: ${flag === "period" ? value : toSource(value.split(","))}`;
};

const respelt = (lines: readonly string[]): string[] => lines.map((line) => respellFlags(line, asOption));

const withAdvice = (shown: Counterexample): Counterexample => ({ ...shown, advice: respelt(shown.advice) });

/** A result that advises the options of `verify`, in place of the flags of the command line. */
export function advisedForCode(result: Verification): Verification {
  const { neverFinishes: traps } = result;
  return {
    ...result,
    reasons: respelt(result.reasons),
    assumptions: respelt(result.assumptions),
    properties: result.properties.map((property) => ({ ...property, reasons: respelt(property.reasons) })),
    violations: result.violations.map(({ counterexample, ...violation }) => ({
      ...violation,
      advice: respelt(violation.advice),
      ...(counterexample && { counterexample: withAdvice(counterexample) }),
    })),
    ...(traps && { neverFinishes: { ...traps, counterexample: withAdvice(traps.counterexample) } }),
  };
}
