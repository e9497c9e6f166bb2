import { type KeyResolver, referencedKey } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import { t } from "../../define/t.ts";
import { isBuiltin } from "./tree-source.ts";

const SCRIPTS: readonly string[] = SCRIPT_ATTRIBUTES;
const known = new WeakMap<Blueprint<never>, (slot: number) => boolean>();

function findReadSlots({ records }: Blueprint<never>): (slot: number) => boolean {
  const slots = new Set<number>();
  for (const node of records) {
    const { scope, description } = node;
    const spy: KeyResolver = {
      enums: scope.enums,
      slot(key) {
        slots.add(scope.slot(key));
        return scope.slot(key);
      },
    };
    for (const { name, value } of description.attributes) {
      if (SCRIPTS.includes(name) && String(value).trim() !== "") t.script.link?.(String(value), spy);
    }
    for (const { name, port, type, slot, link } of isBuiltin(node) ? node.bindings : []) {
      // A script or a name that comes from an entry may be of any entry.
      if (slot >= 0 && type.link !== undefined) return () => true;
      if (slot >= 0) slots.add(slot);
      if (link === undefined) continue;
      const text = String(description.attributes.find((given) => given.name === name)?.value ?? port.default);
      const key = referencedKey(text, name);
      type.link?.(key === undefined ? text : `{${key}}`, spy);
    }
  }
  return (slot) => slots.has(slot);
}

/** Makes the test for the entries that scripts and built-in nodes use, whose values a replay needs whole. */
export function readSlotsOf(blueprint: Blueprint<never>): (slot: number) => boolean {
  const isRead = known.get(blueprint) ?? findReadSlots(blueprint);
  known.set(blueprint, isRead);
  return isRead;
}
