import { ApplicationFailure } from "@temporalio/workflow";
import { type PortType, t } from "../index.ts";
import { outlineOf } from "../observe/index.ts";
import { enumsOf, type LoadedTree } from "./kept-tree.ts";

/** These read an entry's text as a script or a name, and take no value by themselves. */
const LINKED: readonly PortType[] = [t.script, t.test, t.entry, t.namedEntry];

/** The types that each entry of the main blackboard must fit: its declared one, and those of the ports that read it. */
function typesOf({ blueprint, keys = {} }: LoadedTree): Map<string, Set<PortType>> {
  const types = new Map(Object.entries(keys).map(([key, { type }]) => [key, new Set([type])]));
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

const refusal = (message: string): Error => ApplicationFailure.nonRetryable(message, "BadEntries");

/** Gives a function that checks entries from outside, so that no node throws on them later. */
export function entryChecker(tree: LoadedTree): (entries: unknown) => [string, unknown][] {
  let types: Map<string, Set<PortType>> | undefined;

  function check(key: string, value: unknown): unknown {
    const { keys } = tree;
    if (keys !== undefined && !Object.hasOwn(keys, key))
      throw refusal(`There is no entry "${key}". The declared ones are ${Object.keys(keys).join(", ")}.`);
    types ??= typesOf(tree);
    for (const type of value === undefined ? [] : (types.get(key) ?? [])) {
      try {
        if (typeof value !== "string" || type === keys?.[key].type) type.accept(value);
        else if (value !== "" && type !== t.any) type.parse(value, enumsOf(tree.kept));
      } catch (error) {
        // JSON has no other way to unset an entry.
        if (value === null) return undefined;
        throw refusal(`The entry "${key}" cannot take that value: ${(error as Error).message}.`);
      }
    }
    return value;
  }

  return (entries) => {
    if (typeof entries !== "object" || entries === null || Array.isArray(entries))
      throw refusal("Give entries as an object of keys and values, such as { stop: true }.");
    return Object.entries(entries).map(([key, value]) => [key, check(key, value)]);
  };
}
