import type { NodeRecord } from "../engine/node-record.ts";
import type { World } from "./choices.ts";
import type { EntryPlan } from "./entries/entry-plan.ts";

// What a node that runs for real may depend on, although no state has it. Each use is a doubt about the verdict.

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

/** A saved state does not have what a running node's required input held at its start, while the entry is set. */
export function doubtHeldInputs(parents: readonly NodeRecord[], entries: readonly EntryPlan[]): string[] {
  return parents.flatMap((node) => {
    const unset = node.required.map(({ slot }) => entries[slot]).find((entry) => entry?.use.unset);
    return unset === undefined ? [] : `${unset.label} may be unset while ${node.path} needs it.`;
  });
}

export function unknownEnv(world: World, currentPath: () => string | undefined): object {
  const get = (): never => {
    world.doubt(`${currentPath()} reads env, which is not known. Make it free (--free).`);
    world.giveUp();
    throw new Error("env is not known.");
  };
  return new Proxy({}, { get });
}

/** The time stands at 0. It may be added to, for `reached`; a control that calculates otherwise is not explored in full. */
export function unknownTime(world: World, currentPath: () => string | undefined): object {
  const toPrimitive = (hint: string): number => {
    if (hint !== "default")
      world.doubt(`${currentPath()} calculates with now. Use reached(), or make it free (--free).`);
    return 0;
  };
  return Object.freeze(Object.create({ [Symbol.toPrimitive]: toPrimitive }));
}
