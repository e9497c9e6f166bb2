/** A length of time, for a message. */
export function seconds(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

/** What a node does, by the status that it takes. */
export const VERBS = ["is halted", "starts", "succeeds", "fails", "is skipped"];
