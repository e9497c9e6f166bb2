import { referencedKey, type Scope } from "../../blackboard/scope.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Attribute, NodeDescription, NodeModel } from "../../model/description.ts";
import { ENUM_LIKE, isPort, portOf } from "../../model/ports.ts";
import { listOf, nearest } from "../../model/suggest.ts";
import { UNKNOWN } from "../expand.ts";
import { type Problems, spellKeyProp } from "../problems.ts";
import { type Access, type KeyUse, keyUses } from "./key-uses.ts";
import { twinFinder } from "./spelling.ts";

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
  const passing = node.description.attributes.find(
    ({ name, value }) => typeof value === "string" && referencedKey(value, name) === key,
  );
  return node !== use.node && passing ? [node, passing] : [use.node, use.attribute];
}

/** A node that reads one key and writes a like one means them to be two, as in `in="{shift}" out="{SHIFT}"`. */
function turnsInto(from: Entry, to: Entry): boolean {
  const ports = ({ uses }: Entry, access: Access) =>
    uses.filter(
      (use) => use.access === access && use.node.definition === UNKNOWN && use.attribute && isPort(use.attribute),
    );
  const readers = new Set(ports(from, "read").map(({ node }) => node));
  return ports(to, "write").some(({ node }) => readers.has(node));
}

/** The key that an entry's is likely a misspelling of. A slip is a key that nothing sets, or that stands only once. */
function likelyMeant(
  entry: Entry,
  entries: ReadonlyMap<string, Entry>,
  twinsOf: (key: string) => string[],
): string | undefined {
  const [first, second] = entry.uses;
  if (entry.isSet && (second !== undefined || first.access === "write")) return undefined;
  return twinsOf(entry.key).find((key) => {
    const twin = entries.get(key);
    if (twin && turnsInto(entry, twin)) return false;
    if (twin === undefined || !entry.isSet) return twin?.isSet !== false;
    // Of two keys that each stand once, the later is taken for the slip.
    return twin.isSet && (twin.uses.length > 1 || twin.uses[0].node.index < first.node.index);
  });
}

function reportSlip(entry: Entry, meant: string, scope: Scope, problems: Problems): void {
  const state = entry.isSet ? "which nothing else uses" : "which nothing writes";
  const explain = () => `names the key "${entry.key}", ${state}. Did you mean "${meant}"?`;
  problems.atNode("warning", "similar-key", ...placeOf(entry, scope), explain, entry.key);
}

function howToPass(key: string, { file, format, writtenTag }: NodeDescription): string {
  if (format === 3 && writtenTag !== "SubTreePlus") return `Add ${key}="${key}".`;
  if (format !== 3 && key.startsWith("_")) return "A key that starts with _ is private, so rename it.";
  return `Add ${spellKeyProp(file, key, key)} or a value.`;
}

function reportUnpassed({ key, uses: [use] }: Entry, subtree: NodeRecord, problems: Problems): void {
  function explain(): string {
    const slip = nearest(
      key,
      subtree.description.attributes.filter(isPort).map(({ name }) => name),
    );
    const fix = howToPass(key, subtree.description);
    return `does not pass "${key}", which <${use.node.id}> reads inside it. ${slip ? `Is "${slip}" a misspelling of it?` : fix}`;
  }
  problems.atNode("warning", "missing-remap", subtree, undefined, explain, key);
}

function reportUnwritten(unset: readonly Entry[], root: Scope, problems: Problems): void {
  const keys = unset.map(({ key }) => key);
  const isFed = unset.length > FEW_UNSET;
  for (const entry of isFed ? unset.slice(0, 1) : unset) {
    const { key } = entry;
    const [node, attribute] = placeOf(entry, root);
    const explain = () => {
      if (attribute && node.behavior.assigns?.to === attribute.name) {
        const meant = node.description.file ? `output_key="${key}"` : `output_key: key("${key}")`;
        return `reads the name of the entry to write from "${key}", which nothing writes. Did you mean ${meant}?`;
      }
      const how = node.description.file ? `--given${isFed ? "" : ` ${key}`}` : "build's option `keys`";
      return isFed
        ? `reads the first of ${keys.length} keys that nothing in the tree writes: ${listOf(keys)}. If the program sets them, say so with ${how}.`
        : `reads "${key}", which nothing in the tree writes. Write it first or, if the program sets it, say so with ${how}.`;
    };
    problems.atNode("warning", "unwritten-key", node, attribute, explain, key);
  }
}

/** By custom, a program keeps the `@keys` and the CONSTANTS, Nav2 sets the goal to plan for, and PlanSys2 sets `arg0` and on. */
function isProgramsOwn({ key, uses }: Entry, records: readonly NodeRecord[]): boolean {
  const isNav2Goal = /^goals?$/.test(key) && records.some(({ id }) => /^(Compute(Path|Route)|GoalUpdater)/.test(id));
  return isNav2Goal || uses[0].key.startsWith("@") || ENUM_LIKE.test(key) || /^arg\d+$/.test(key);
}

/** A subtree that shares its caller's entries has optional parameters in this way: only ports with a default read them. */
function isOptional(entry: Entry, root: Scope, models: ReadonlyMap<string, NodeModel>): boolean {
  return (
    entry.uses.every(({ node, attribute }) => {
      const model = models.get(node.id);
      return model && attribute && portOf(model, attribute.name)?.default !== undefined;
    }) && placeOf(entry, root)[0].scope !== root
  );
}

/** What a tree gets from outside. */
export interface Surroundings {
  readonly given: readonly string[];
  /** Unlike those that are `given`, these are never offered as what a slip was meant to be. */
  readonly likelyGiven?: readonly string[];
  /** As a tree may that is another's subtree. */
  mayGetAnyKey(): boolean;
}

/** Follows each key through the subtrees, and warns of those that have no source. */
export function checkKeys(
  records: readonly NodeRecord[],
  models: ReadonlyMap<string, NodeModel>,
  surroundings: Surroundings,
  problems: Problems,
): void {
  const openers = new Map<Scope, NodeRecord>();
  for (const { parent, scope } of records) if (parent && scope !== parent.scope) openers.set(scope, parent);
  // The loader has said what is wrong with a key such as `250`.
  const oddKeys = new Set(
    [...openers.values()].flatMap(({ description }) => description.attributes.flatMap(({ key }) => key ?? [])),
  );
  for (const [scope, entries] of entriesByScope(keyUses(records, models))) {
    const subtree = openers.get(scope);
    const given = subtree ? [] : surroundings.given;
    for (const key of given) entries.delete(key);
    for (const key of (!subtree && surroundings.likelyGiven) || []) if (!entries.get(key)?.isSet) entries.delete(key);
    const twinsOf = twinFinder([...entries.keys(), ...given]);
    const unset: Entry[] = [];
    for (const entry of entries.values()) {
      if (oddKeys.has(entry.key)) continue;
      const meant = likelyMeant(entry, entries, twinsOf);
      if (meant !== undefined) reportSlip(entry, meant, scope, problems);
      else if (entry.isSet) continue;
      else if (subtree) reportUnpassed(entry, subtree, problems);
      else if (!isProgramsOwn(entry, records) && !isOptional(entry, scope, models)) unset.push(entry);
    }
    if (unset.length > 0 && !surroundings.mayGetAnyKey()) reportUnwritten(unset, scope, problems);
  }
}
