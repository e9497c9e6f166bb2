import type { KeyResolver } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { linkAgain } from "../../compile/linked-keys.ts";
import { isBuiltin } from "./tree-source.ts";

const known = new WeakMap<Blueprint<never>, (slot: number) => boolean>();

function findReadSlots({ records }: Blueprint<never>): (slot: number) => boolean {
  const slots = new Set<number>();
  for (const node of records) {
    const { scope } = node;
    const spy: KeyResolver = {
      enums: scope.enums,
      slot(key) {
        slots.add(scope.slot(key));
        return scope.slot(key);
      },
    };
    const bindings = isBuiltin(node) ? node.bindings : [];
    for (const { type, slot } of bindings) {
      // A script or a name that comes from an entry may be of any entry.
      if (slot >= 0 && type.link !== undefined) return () => true;
      if (slot >= 0) slots.add(slot);
    }
    linkAgain(node, bindings, () => spy);
  }
  return (slot) => slots.has(slot);
}

/** Makes the test for the entries that scripts and built-in nodes use, whose values a replay needs whole. */
export function readSlotsOf(blueprint: Blueprint<never>): (slot: number) => boolean {
  const isRead = known.get(blueprint) ?? findReadSlots(blueprint);
  known.set(blueprint, isRead);
  return isRead;
}
