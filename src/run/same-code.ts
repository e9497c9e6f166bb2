import { Blueprint } from "../compile/blueprint.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { oncePer } from "../model/collections.ts";
import { isPlain } from "../model/plain-data.ts";
import { outlineOf } from "../snapshot/outline.ts";

// A module that is loaded again makes all its definitions and literals anew. These tell which of them were edited.

/** What to compare of an object. With no parts, it is only the same as itself. */
type PartsOf = (value: object) => object | undefined;

/** Functions count by their text. */
function looksSame(first: unknown, second: unknown, partsOf: PartsOf): boolean {
  const pairs = [[first, second]];
  const seen = new Map<unknown, Set<unknown>>();
  for (const [a, b] of pairs) {
    if (Object.is(a, b) || seen.get(a)?.has(b)) continue;
    if (typeof a === "function" && String(a) === String(b)) continue;
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
    seen.set(a, (seen.get(a) ?? new Set()).add(b));
    const [these, those] = [a, b].map(partsOf) as (Record<string, unknown> | undefined)[];
    if (!these || !those || a.constructor?.name !== b.constructor?.name) return false;
    const keys = Object.keys(these);
    if (keys.length !== Object.keys(those).length) return false;
    for (const key of keys) pairs.push([these[key], those[key]]);
  }
  return true;
}

/** An option that a class has made may hold anything, such as a connection, so only its class counts. */
const partsOfCode: PartsOf = (value) => (isPlain(value) ? { ...value, description: undefined } : {});

const partsOfData: PartsOf = (value) => {
  if (value instanceof Map || value instanceof Set) return [...value];
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof RegExp) return [String(value)];
  if (value instanceof Blueprint) return [outlineOf(value), value.records.map(literalsOf)];
  if ("toJSON" in value && typeof value.toJSON === "function") return [value.toJSON()];
  return ArrayBuffer.isView(value) || isPlain(value) || Object.keys(value).length > 0 ? value : undefined;
};

const comparisonWith = oncePer((old: Definition) =>
  oncePer(
    (next: Definition) =>
      old.kind === next.kind &&
      String(Object.keys(old.ports)) === String(Object.keys(next.ports)) &&
      looksSame(old.behavior, next.behavior, partsOfCode),
  ),
);

export function hasSameCode(old: Definition, next: Definition): boolean {
  return old === next || comparisonWith(old)(next);
}

/** Those of its ports, and those that its subtree was given for them. */
const literalsOf = ({ bindings, scope }: NodeRecord): unknown[] =>
  bindings.map(({ slot, constant }) => (slot < 0 ? constant : scope.layout.initial[slot]));

/** An outline has only the text of a literal, which says little of a Map, a function or a plan. */
export function hasSameLiterals(old: NodeRecord, next: NodeRecord): boolean {
  return looksSame(literalsOf(old), literalsOf(next), partsOfData);
}

const portsOf = ({ description }: NodeRecord): object =>
  Object.fromEntries(
    description.attributes.flatMap(({ name, value, key }) => (name === "name" ? [] : [[name, [value, key]]])),
  );

/** Whether two nodes have the same code, ports and scripts. */
export function isSameNode(old: NodeRecord, next: NodeRecord): boolean {
  return hasSameCode(old.definition, next.definition) && looksSame(portsOf(old), portsOf(next), partsOfData);
}
