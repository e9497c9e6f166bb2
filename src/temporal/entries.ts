import { ApplicationFailure } from "@temporalio/workflow";
import { type Blueprint, createTree, type PortType, t } from "../index.ts";
import { outlineOf } from "../observe/index.ts";

/** These read an entry's text as a script or a name, and take no value by themselves. */
const LINKED: readonly PortType[] = [t.script, t.test, t.entry, t.namedEntry];

/** For each entry of the main blackboard, the types of the ports that read it. */
function readersOf(blueprint: Blueprint<never>): Map<string, Set<PortType>> {
  const types = new Map<string, Set<PortType>>();
  for (const { uid, entries = [] } of outlineOf(blueprint).nodes) {
    const { definition, isSubtree } = blueprint.nodes[uid - 1];
    for (const { port, scope, key } of isSubtree ? [] : entries) {
      const { type, direction } = definition.ports[port];
      if (scope !== "" || direction === "output" || LINKED.includes(type)) continue;
      types.set(key, (types.get(key) ?? new Set<PortType>()).add(type));
    }
  }
  return types;
}

export const badEntries = (message: string): Error => ApplicationFailure.nonRetryable(message, "BadEntries");

/** Gives a function that checks entries from outside, by the declaration and the ports, so that no node throws on them. */
export function entryChecker(blueprint: Blueprint<never>, enums: Map<string, number>) {
  let readers: Map<string, Set<PortType>> | undefined;

  function check(key: string, value: unknown): void {
    if (blueprint.declared !== undefined) createTree(blueprint as Blueprint).blackboard.set(key, value);
    readers ??= readersOf(blueprint);
    try {
      for (const type of value === undefined ? [] : (readers.get(key.replace(/^@/, "")) ?? [])) {
        if (typeof value !== "string") type.accept(value);
        else if (value !== "" && type !== t.any) type.parse(value, enums);
      }
    } catch (error) {
      throw new TypeError(`The entry "${key}" cannot be set: ${(error as Error).message}.`);
    }
  }

  function checked(key: string, value: unknown): unknown {
    try {
      check(key, value);
      return value;
    } catch (error) {
      // JSON has no other way to unset an entry.
      if (value === null) return checked(key, undefined);
      throw badEntries((error as Error).message);
    }
  }

  return (entries: unknown): [string, unknown][] => {
    if (typeof entries !== "object" || entries === null || Array.isArray(entries))
      throw badEntries("Give entries as an object of keys and values, such as { stop: true }.");
    return Object.entries(entries).map(([key, value]) => [key, checked(key, value)]);
  };
}
