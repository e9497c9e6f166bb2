import { spelledValue } from "../blackboard/literals.ts";
import { ANY_SLOT, type Layout } from "../blackboard/scope.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { attributeNamed } from "./linked-keys.ts";

/** The slot that a port of the type `t.namedEntry` names, unless that is only known when the tree runs. */
function targetOf(node: NodeRecord, port: string): number {
  const isFixed = node.bindings.some(({ name, link }) => name === port && link !== undefined);
  const key = attributeNamed(node, port)?.value;
  return isFixed && typeof key === "string" ? node.scope.slot(key.trim()) : ANY_SLOT;
}

/**
 * Notes which literals that spell a number or a boolean each entry may be assigned. The entry keeps their text, and
 * scripts know them by this list: so no other text ever turns into a number, and a tree has nothing more to keep.
 */
export function noteNumerals(records: readonly NodeRecord[], { numerals }: Layout): void {
  /** Entries that are copied into each other share a list, and `slots` has those that do. */
  const groups = new Map<number, { slots: number[]; texts: Map<string, number | boolean> }>();
  function groupOf(slot: number) {
    const group = groups.get(slot) ?? { slots: [slot], texts: new Map(numerals.get(slot)) };
    groups.set(slot, group);
    return group;
  }
  for (const node of records) {
    const { assigns } = node.behavior;
    const source = assigns && node.bindings.find(({ name }) => name === assigns.from);
    if (assigns === undefined || source === undefined) continue;
    const target = groupOf(targetOf(node, assigns.to));
    const value = typeof source.constant === "string" ? spelledValue(source.constant) : undefined;
    if (value !== undefined) target.texts.set(source.constant as string, value);
    if (source.slot < 0 || groupOf(source.slot) === target) continue;
    const [small, large] = [target, groupOf(source.slot)].sort((a, b) => a.slots.length - b.slots.length);
    for (const [text, spelled] of small.texts) large.texts.set(text, spelled);
    for (const slot of small.slots) {
      large.slots.push(slot);
      groups.set(slot, large);
    }
  }
  for (const [slot, { texts }] of groups) if (texts.size > 0) numerals.set(slot, texts);
}
