import type { Declared } from "./declared.ts";
import { Namesakes } from "./namesakes.ts";

/** Names that scripts and literals may use for numbers. */
export type Enums = ReadonlyMap<string, number>;

/** Where one entry lives: the scope that owns it, and its name there. */
export interface EntryAddress {
  readonly scope: Scope;
  readonly key: string;
}

/** Turns the keys that a node or a script mentions into slots of a {@link Store}. */
export interface KeyResolver {
  readonly enums: Enums;
  slot(key: string): number;
  /** Hears of a script that assigns a literal to a key. */
  assigns?(key: string, value: unknown): void;
}

/** In place of a slot that is only known when the tree runs. */
export const ANY_SLOT = -1;

/** The entries that a blueprint knows of. Every tree of that blueprint holds one value for each. */
export class Layout {
  readonly addresses: EntryAddress[] = [];
  readonly scopes: Scope[] = [];
  /** What each slot holds in a new tree: the literals that were given to subtrees. */
  readonly initial: unknown[] = [];
  readonly initialNumbers: number[] = [];
  readonly initialVersions: number[] = [];
  /** The text of those literals that are held as a number or a boolean. */
  readonly spellings = new Map<number, string>();
  /** How a `t.any` port reads one of those literals, where that is not as the slot holds it. */
  readonly anyReadings = new Map<number, "text" | "json">();
  /** By slot: the texts that scripts take for a number or a boolean there. See compile/numerals.ts. */
  readonly numerals = new Map<number, ReadonlyMap<string, number | boolean>>();
  readonly enums: Enums;
  readonly root: Scope;
  /** The keys of the main blackboard, if they were declared. */
  declared: Declared | undefined = undefined;

  constructor(enums: Enums = new Map()) {
    this.enums = enums;
    this.root = new Scope(this, undefined, "", false);
  }

  /** Sets what a slot holds in a new tree. */
  preset(slot: number, value: unknown): void {
    this.initial[slot] = value;
    this.initialNumbers[slot] = typeof value === "number" ? value : Number.NaN;
    this.initialVersions[slot] = value === undefined ? 0 : 1;
    this.spellings.delete(slot);
    this.anyReadings.delete(slot);
  }
}

/** The blackboard of the main tree or of one subtree instance, as a way to resolve keys. It holds no values. */
export class Scope implements KeyResolver {
  readonly layout: Layout;
  readonly enums: Enums;
  readonly index: number;
  readonly parent: Scope | undefined;
  /** The path of the subtree instance, which no other has; empty for the main tree. */
  readonly path: string;
  /** The slots of the entries that this scope owns. */
  readonly slots = new Map<string, number>();
  /** With `"all"`, keys that start with `_` are the parent's too. */
  readonly autoremap: boolean | "all";
  /** The labels of the scopes directly inside. */
  private inner: Namesakes | undefined;
  readonly remapped = new Map<string, string>();

  constructor(layout: Layout, parent: Scope | undefined, label: string, autoremap: boolean | "all") {
    this.layout = layout;
    this.enums = layout.enums;
    this.index = layout.scopes.push(this) - 1;
    this.parent = parent;
    this.path = parent?.pathFor(label) ?? "";
    this.autoremap = autoremap;
  }

  private pathFor(label: string): string {
    this.inner ??= new Namesakes();
    const own = this.inner.label(label);
    return this.parent === undefined ? own : `${this.path}/${own}`;
  }

  /** Makes `key` here another name for `parentKey` in the parent scope. */
  remap(key: string, parentKey: string): void {
    this.remapped.set(key, parentKey);
  }

  /** Gives this scope an entry of its own, whatever `_autoremap` says. */
  define(key: string, value?: unknown): number {
    const slot = this.layout.addresses.push({ scope: this, key }) - 1;
    this.layout.preset(slot, value);
    this.slots.set(key, slot);
    return slot;
  }

  /** Follows remapping to the entry that `key` stands for. */
  locate(key: string): EntryAddress {
    if (key.startsWith("@")) return { scope: this.layout.root, key: key.slice(1) };
    const parentKey = this.parentKey(key);
    return parentKey === undefined || this.parent === undefined ? { scope: this, key } : this.parent.locate(parentKey);
  }

  /** What the parent scope calls `key`, if the entry is not this scope's own. */
  parentKey(key: string): string | undefined {
    if (this.slots.has(key)) return undefined;
    const isShared = key.startsWith("_") ? this.autoremap === "all" : this.autoremap;
    return this.remapped.get(key) ?? (isShared ? key : undefined);
  }

  /** The slot of `key`, made if it is new. For use while the blueprint is built; a tree asks its store. */
  slot(key: string): number {
    const address = this.locate(key);
    return address.scope.slots.get(address.key) ?? address.scope.define(address.key, undefined);
  }
}

/** The key in `{key}`, with `{=}` standing for the port's own name; `undefined` for a literal. */
export function referencedKey(text: string, port: string): string | undefined {
  const trimmed = text.trim();
  if (trimmed.length < 3 || !trimmed.startsWith("{") || !trimmed.endsWith("}")) return undefined;
  const key = trimmed.slice(1, -1).trim();
  // An object or a template is a literal, though it too is in braces.
  if (key === "" || /[{}",]|^'|:\s/.test(key)) return undefined;
  return key === "=" ? port : key;
}

/** The key that a port's text names. A port that is written also takes a bare `=`. */
export function keyOnPort(text: string, port: string, direction: "input" | "output" | "inout"): string | undefined {
  return text === "=" && direction !== "input" ? port : referencedKey(text, port);
}

/** The key that somebody typed, who may have put it in braces as ports do. */
export function keyOf(typed: string): string {
  return referencedKey(typed, "=") ?? typed;
}
