import type { Claims, Response } from "../options.ts";

export const NO_ERRORS = "no errors";
export const ALWAYS_ENDS = "always ends";
export const FINISHES = "finishes";

/** What verdicts call each kind of property. */
export const nameOf = {
  guard: (pair: readonly string[]): string => `guard ${pair.join(":")}`,
  exclusive: (selectors: readonly string[]): string => `exclusive ${selectors.join(",")}`,
  before: (pair: readonly string[]): string => `before ${pair.join(":")}`,
  never: (text: string): string => `never ${text}`,
  reachable: (selector: string): string => `reachable ${selector}`,
  responds([trigger, response, within]: Response): string {
    const limit = within === undefined ? "" : "ms" in within ? `:${within.ms}ms` : `:${within.ticks}`;
    return `responds ${trigger}:${response}${limit}`;
  },
};

export function namesOf(claims: Claims): string[] {
  const listed = Object.entries(nameOf).flatMap(([kind, name]) =>
    (claims[kind as keyof typeof nameOf] ?? []).map((claim) => name(claim as never)),
  );
  const flags = [...(claims.finishes ? [FINISHES] : []), ...(claims.alwaysEnds ? [ALWAYS_ENDS] : [])];
  return [...listed, ...Object.keys(claims.always ?? {}), ...flags];
}
