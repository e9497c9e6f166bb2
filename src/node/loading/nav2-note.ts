import { printable } from "../../model/text.ts";

/** Says which types were taken for Nav2's by their names alone, since a team may have a node of its own under one. */
export function noteNav2(ids: readonly string[], howToReplace = "define it with --nodes"): void {
  if (ids.length === 0) return;
  process.stderr.write(`Taken for Nav2's: ${printable(ids.join(", "))}. If one is your own, ${howToReplace}.\n`);
}
