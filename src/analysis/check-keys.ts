import { referencedKey, type Scope } from "../blackboard/scope.ts";
import type { Attribute, NodeModel } from "../core/description.ts";
import type { NodeRecord } from "../core/node.ts";
import type { Problems } from "../core/problems.ts";
import { listOf, nearest } from "../core/suggest.ts";
import { SetBlackboard } from "../nodes/set-blackboard.ts";
import { isPort } from "../xml/elements.ts";
import { type KeyUse, keyUses } from "./key-uses.ts";
import { SpellingIndex } from "./spelling.ts";

/** A blackboard entry, with every mention of it under any of its names. */
interface Entry {
  readonly key: string;
  readonly uses: KeyUse[];
  /** Some node may write it, or a SubTree gives it a literal. */
  isSet: boolean;
}

/** A tree that reads more keys than this from nowhere is evidently fed by its program. */
const FEW_UNSET = 3;

function entriesByScope(uses: readonly KeyUse[]): Map<Scope, Map<string, Entry>> {
  const scopes = new Map<Scope, Map<string, Entry>>();
  for (const use of uses) {
    const { scope, key } = use.node.scope.locate(use.key);
    const entries = scopes.get(scope) ?? new Map<string, Entry>();
    const entry = entries.get(key) ?? {
      key,
      uses: [],
      isSet: scope.layout.initial[scope.slots.get(key) ?? -1] !== undefined,
    };
    entry.uses.push(use);
    entry.isSet ||= use.access !== "read";
    scopes.set(scope, entries.set(key, entry));
  }
  return scopes;
}

/** Where an entry's own name is first written: in a use of it, or on the SubTree that passes it in. */
function placeOf({ key, uses: [use] }: Entry, scope: Scope): [NodeRecord, Attribute | undefined] {
  let { node } = use;
  while (node.scope !== scope && node.parent) node = node.parent;
  const passing = node.description.attributes.find(({ name, value }) => referencedKey(String(value), name) === key);
  return node !== use.node && passing ? [node, passing] : [use.node, use.attribute];
}

/** Warns of a key that is likely a misspelling: one that nothing sets, or that stands only once, beside a like one. */
function checkSpelling(
  entry: Entry,
  scope: Scope,
  entries: Map<string, Entry>,
  index: SpellingIndex,
  problems: Problems,
): boolean {
  const isLone = entry.uses.length === 1 && entry.uses[0].access !== "write";
  if (entry.isSet && !isLone) return false;
  const other = index.twinsOf(entry.key).find((key) => entries.get(key)?.isSet !== false);
  // Of two keys that each stand once, the later is taken for the slip.
  const rival = entries.get(other ?? "");
  if (
    other === undefined ||
    (entry.isSet && rival?.uses.length === 1 && rival.uses[0].node.index > entry.uses[0].node.index)
  )
    return false;
  problems.atNode(
    "warning",
    "similar-key",
    ...placeOf(entry, scope),
    () => {
      const state = entry.isSet ? "which nothing else uses" : "which nothing writes";
      return `names the key "${entry.key}", ${state}. Did you mean "${other}"?`;
    },
    entry.key,
  );
  return true;
}

function reportUnpassed({ key, uses: [use] }: Entry, subtree: NodeRecord, problems: Problems): void {
  problems.atNode(
    "warning",
    "missing-remap",
    subtree,
    undefined,
    () => {
      const passed = subtree.description.attributes.filter(isPort).map(({ name }) => name);
      const slip = nearest(key, passed);
      const fix = key.startsWith("_")
        ? "A key that starts with _ is private, so rename it."
        : `Add ${key}="{${key}}" or a value.`;
      return `does not pass "${key}", which <${use.node.id}> reads inside it. ${slip ? `Is "${slip}" a misspelling of it?` : fix}`;
    },
    key,
  );
}

function reportUnset(unset: readonly Entry[], root: Scope, problems: Problems): void {
  const keys = unset.map(({ key }) => key);
  if (unset.length > FEW_UNSET) {
    problems.atNode("warning", "unwritten-key", ...placeOf(unset[0], root), () => {
      return `reads the first of ${keys.length} keys that nothing in the tree writes: ${listOf(keys)}. If the program sets them, say so with --given.`;
    });
    return;
  }
  for (const entry of unset) {
    const [node, attribute] = placeOf(entry, root);
    const { key } = entry;
    problems.atNode(
      "warning",
      "unwritten-key",
      node,
      attribute,
      () => {
        if (node.definition === SetBlackboard && attribute?.name === "output_key") {
          return `reads the name of the entry to write from "${key}", which nothing writes. Did you mean output_key="${key}"?`;
        }
        return `reads "${key}", which nothing in the tree writes. Write it first or, if the program sets it, say so with --given ${key}.`;
      },
      key,
    );
  }
}

/**
 * Follows each key through the subtrees, and warns of those that have no source. `given` are the entries that the tree
 * gets from outside; without it, it may get any.
 */
export function checkKeys(
  records: readonly NodeRecord[],
  models: ReadonlyMap<string, NodeModel>,
  given: ReadonlySet<string> | undefined,
  problems: Problems,
): void {
  const root = records[0].scope;
  const openers = new Map(
    records.flatMap((node) => (node.parent && node.scope !== node.parent.scope ? [[node.scope, node.parent]] : [])),
  );
  for (const [scope, entries] of entriesByScope(keyUses(records, models))) {
    const subtree = openers.get(scope);
    const outside = (subtree ? undefined : given) ?? new Set<string>();
    for (const key of outside) entries.delete(key);
    const index = new SpellingIndex([...entries.keys(), ...outside]);
    const unset = [...entries.values()].filter(
      (entry) => !checkSpelling(entry, scope, entries, index, problems) && !entry.isSet,
    );
    if (subtree) for (const entry of unset) reportUnpassed(entry, subtree, problems);
    // `@key` is how a tree asks for what its program keeps.
    else if (given)
      reportUnset(
        unset.filter(({ uses }) => !uses[0].key.startsWith("@")),
        root,
        problems,
      );
  }
}
