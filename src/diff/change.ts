/** A node, a tree or another element, as one version of a file has it. */
export interface Item {
  /** A node's type, the ID of a tree or a model, the path of an include, or the text of a comment. */
  readonly id: string;
  readonly name?: string;
  /** Set for a SubTree, and where the file says it, as in `<Action ID="Drive"/>`. */
  readonly category?: string;
  /** The ID of the tree that holds a node. */
  readonly tree?: string;
  readonly line: number;
  readonly column: number;
  readonly attributes: Readonly<Record<string, string>>;
}

/** An attribute that came, went or changed. The names `(type)`, `(category)` and `(text)` stand for things that are not attributes. */
export interface FieldChange {
  readonly name: string;
  readonly old?: string;
  readonly new?: string;
}

/** One difference between two versions of a file. */
export interface Change {
  readonly kind:
    | "added"
    | "removed"
    | "changed"
    | "renamed"
    | "moved"
    | "wrapped"
    | "unwrapped"
    | "extracted"
    | "inlined";
  /** An `element` is one that means nothing to the engine. */
  readonly subject: "node" | "tree" | "main" | "include" | "model" | "port" | "element" | "format" | "comment";
  /** The tree in which it happened, by its new ID if it has one. */
  readonly tree?: string;
  /** In words, to follow the `kind`. */
  readonly message: string;
  readonly old?: Item;
  readonly new?: Item;
  /** The node that `wrapped` or `unwrapped` is about, or the SubTree of `extracted` or `inlined`. */
  readonly holder?: Item;
  readonly fields?: readonly FieldChange[];
  /** What came or went along with it, from the top down. A child has the depth 1. */
  readonly below?: readonly (Item & { readonly depth: number })[];
  /** It may as well be about another node, such as a twin. */
  readonly isGuess?: boolean;
}

/** Such as `Drive "toDock"` or `SubTree Recharge`. */
export function labelOf({ id, name, category }: Item, saysCategory = category === "SubTree"): string {
  return `${saysCategory && category ? `${category} ` : ""}${id}${name ? ` "${name}"` : ""}`;
}

/** A label, and all attributes. */
export function fullLabelOf(item: Item, saysCategory?: boolean): string {
  const attributes = Object.entries(item.attributes).map(([name, text]) => `${name}="${text}"`);
  return [labelOf(item, saysCategory), ...attributes].join(" ");
}

export const SIGNS: Readonly<Record<Change["kind"], string>> = {
  added: "+",
  removed: "-",
  changed: "~",
  renamed: "~",
  moved: ">",
  wrapped: "+",
  unwrapped: "-",
  extracted: ">",
  inlined: "<",
};

/** The fields that differ. */
export function fieldChanges(old: ReadonlyMap<string, string>, now: ReadonlyMap<string, string>): FieldChange[] {
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => old.get(name) !== now.get(name))
    .map((name) => ({ name, old: old.get(name), new: now.get(name) }));
}
