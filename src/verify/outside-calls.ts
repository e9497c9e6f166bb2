import type { NodeRecord } from "../engine/node-record.ts";

const OUTSIDE = /\b(Math\.random|Date\.now|new Date|performance\.now)\b/;

/** Why parents that run for real may do more than the search sees: their callbacks name the host's clock or dice. */
export function doubtOutsideCalls(parents: readonly NodeRecord[]): string[] {
  const byDefinition = new Map(parents.map((node) => [node.definition, node]));
  return [...byDefinition].flatMap(([{ behavior }, { id }]) => {
    const callbacks = Object.values(behavior).filter((value) => typeof value === "function");
    const [call] = OUTSIDE.exec(callbacks.join("\n")) ?? [];
    return call === undefined ? [] : `${id} calls ${call}, which cannot be explored. Make it free (--free).`;
  });
}
