import { checkValue, MissingKey } from "../blackboard/declared.ts";
import { Key, type Untyped } from "../blackboard/keys.ts";
import type { PortType } from "../blackboard/port-type.ts";
import { any } from "../blackboard/value-types.ts";
import { undeclared } from "../compile/declared-keys.ts";
import type { TreeState } from "../engine/tree-state.ts";
import { messageOf } from "../model/text.ts";

type IsUntyped<Entries> = 0 extends 1 & Entries ? true : false;
type Held<Entries, Name extends keyof Entries> = IsUntyped<Entries> extends true ? unknown : Entries[Name] | undefined;

/** The main tree's blackboard. With declared keys, a wrong key or value is refused. */
export interface Blackboard<in out Entries = Untyped> extends Iterable<[string, unknown]> {
  /** The entry's value, or `undefined` if it is unset. */
  get<Name extends keyof Entries & string>(key: Name | Key<Untyped, Name>): Held<Entries, Name>;
  /** Writes the entry at once; `undefined` unsets it. */
  set<Name extends keyof Entries & string>(key: Name | Key<Untyped, Name>, value: Held<Entries, Name>): void;
  /** The entries that are set. */
  entries(): [string, unknown][];
}

/** The first entries of a blackboard: an object, a Map, or another tree's blackboard to copy. */
export type FirstEntries<Entries = Untyped> =
  | (IsUntyped<Entries> extends true
      ? Readonly<Record<string, unknown>>
      : { readonly [Name in keyof Entries]?: Entries[Name] | undefined })
  | Iterable<readonly [string, unknown]>;

const nameOf = (key: string | Key | MissingKey): string =>
  key instanceof Key || key instanceof MissingKey ? key.name : key;

/** The declared type of an entry. Throws if there is a declaration, and neither it nor a port's default has the key. */
function typeOf(tree: TreeState, given: string): PortType | undefined {
  if (typeof given !== "string")
    throw new TypeError('A blackboard takes a key or its name: get(keys.goal) or get("goal").');
  const { declared, root } = tree.layout;
  if (declared === undefined) return undefined;
  const { key } = root.locate(given);
  const type = declared.get(key);
  if (type !== undefined || tree.find(root, key) !== undefined) return type;
  throw new TypeError(`The blackboard has no key ${undeclared(key, declared)}`);
}

/** The slot that the program may write this value to. Throws if the declaration says otherwise. */
export function slotToSet(tree: TreeState, key: string, value: unknown): number {
  const type = typeOf(tree, key);
  try {
    if (type !== undefined && value !== undefined) checkValue(type, value);
  } catch (cause) {
    throw new TypeError(`The entry "${key}" cannot be set: ${messageOf(cause)}.`, { cause });
  }
  return tree.slot(tree.layout.root, key);
}

/** SetBlackboard leaves `5` as text, and a script writes 1 for true. A declared entry is read as a port of its type reads it. */
function read(tree: TreeState, key: string): unknown {
  const type = typeOf(tree, key);
  const slot = tree.find(tree.layout.root, key);
  const held = slot === undefined ? undefined : tree.read(slot);
  if (type === undefined || type === any || held === undefined || typeof held === "object") return held;
  try {
    return typeof held === "string" ? type.parse(held, tree.layout.enums) : type.accept(held);
  } catch (cause) {
    if (typeof held === "string" && type.holdsText?.(held) !== false) return held;
    if (held === "") return undefined;
    throw new TypeError(`The entry "${key}" does not hold its declared type: ${messageOf(cause)}.`, { cause });
  }
}

/** `keys` gives those of the main tree's entries that are set. */
export function blackboardOf(tree: TreeState, keys: () => string[]): Blackboard {
  const entries = () => keys().map((key): [string, unknown] => [key, read(tree, key)]);
  return {
    get: (key) => read(tree, nameOf(key)),
    set: (key, value) => tree.writeFromOutside(slotToSet(tree, nameOf(key), value), value),
    [Symbol.iterator]: () => entries().values(),
    entries,
  };
}
