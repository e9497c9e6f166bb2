import { type EntryAddress, referencedKey, type Scope } from "../../blackboard/scope.ts";
import type { EntryProgress } from "../../engine/progress.ts";
import { addTo, oncePer } from "../../model/collections.ts";
import type { OutlineNode } from "../outline.ts";
import type { Pairs } from "./pairs.ts";

export const idOf = ({ scope, key }: EntryAddress): string => `${scope.index}:${key}`;

/** The text of a subtree's literal, if the entry starts with one. */
const literalAt = ({ scope, key }: EntryAddress): unknown => scope.layout.initial[scope.slots.get(key) ?? -1];

/** Where the entries of an old tree go. */
interface Routes {
  /** By the index of an old scope: the one that has taken its place, unless its subtree is gone with all its nodes. */
  readonly scopes: (Scope | undefined)[];
  /** By an old entry: where the nodes that used it look now, if that is elsewhere. */
  readonly followers: Map<string, EntryAddress[]>;
  /** The old nodes with a port that is written as before, but leads to another entry or literal. */
  readonly rewired: Set<OutlineNode>;
}

/** A node's attributes, less the keys that they name or assign to. */
const withoutKeys = ({ attributes }: OutlineNode): string => attributes.join().replace(/\{[^{}]*\}|@?\b\w+\s*:=/g, "");

const ASSIGNED = /@?\b\w+(?=\s*:=)/g;

function findRoutes(pairs: Pairs): Routes {
  const { old, now, records, partners } = pairs;
  const scopes = old.subtrees.map((subtree) => {
    if (subtree === undefined) return now.layout.root;
    return (partners.get(subtree)?.children[0] ?? pairs.across(old, subtree.children[0])[0])?.scope;
  });
  const routes: Routes = { scopes, followers: new Map(), rewired: new Set() };
  const isUsed = ({ scope, key }: EntryAddress): boolean => records[0].scope.layout.scopes[scope.index].slots.has(key);
  for (const node of old.nodes) {
    const partner = partners.get(node);
    if (partner === undefined || node.form === "subtree") continue;
    const texts = new Map(node.attributes);
    const isSameWork = withoutKeys(node) === withoutKeys(partner) && !pairs.doubtful.has(node);
    const follow = (oldKey: string, key: string, isOutput = false): void => {
      const [from, to] = [node.scope.locate(oldKey), partner.scope.locate(key)];
      const home = scopes[from.scope.index]?.locate(from.key);
      const stays = home !== undefined && idOf(home) === idOf(to);
      if (!isUsed(to)) return;
      if (!stays || literalAt(from) !== literalAt(to)) routes.rewired.add(node);
      // Another key on an input is another entry. On an output that does the same, with the old one gone, it is a new name.
      const isRenamed = isOutput && isSameWork && !(home && isUsed(home));
      if (stays || !(isRenamed || (oldKey === key && scopes[from.scope.index] !== to.scope))) return;
      addTo(routes.followers, idOf(from), to);
    };
    const { bindings } = records[partner.uid - 1];
    for (const { name, key, port } of bindings) {
      const oldKey = texts.has(name) ? referencedKey(texts.get(name) as string, name) : key;
      if (key !== undefined && oldKey !== undefined) follow(oldKey, key, port.direction !== "input");
    }
    for (const [name, text] of partner.attributes) {
      const isScript = name.startsWith("_") || bindings.some((each) => each.name === name && each.link);
      const oldText = isScript ? texts.get(name) : undefined;
      if (oldText === undefined) continue;
      const words = new Set(oldText.match(/@?\w+/g));
      for (const word of text.match(/@?\w+/g) ?? []) if (words.has(word)) follow(word, word);
      const assigned = text.match(ASSIGNED) ?? [];
      for (const [index, word] of (oldText.match(ASSIGNED) ?? []).entries())
        follow(word, assigned[index] ?? word, true);
    }
  }
  return routes;
}

export const routesOf = oncePer(findRoutes);

/** The entries in the new tree's scopes, by `idOf`. `onLoss` hears of one that has no place, or whose place is taken. */
export function carryEntries(
  entries: readonly EntryProgress[],
  pairs: Pairs,
  onLoss: (subtree: OutlineNode, key: string, isTaken: boolean) => void,
): Map<string, EntryProgress> {
  const { scopes, followers } = routesOf(pairs);
  const carried = new Map<string, EntryProgress>();
  /** Says whether the place has this value now. A literal that the subtree did not have before keeps its place. */
  function put(entry: EntryProgress, from: EntryAddress, to: EntryAddress | undefined): boolean {
    if (to === undefined || (literalAt(to) !== undefined && literalAt(from) === undefined)) return false;
    if (carried.get(idOf(to))?.value === undefined) {
      carried.set(idOf(to), { ...entry, scope: to.scope.index, key: to.key });
    }
    return Object.is(carried.get(idOf(to))?.value, entry.value);
  }
  // Outer entries come first, since an entry that stays where it is keeps its place.
  const written = entries
    .map((entry) => ({ entry, from: pairs.old.layout.scopes[entry.scope].locate(entry.key) }))
    .filter(({ entry, from }) => entry.version > 1 || literalAt(from) === undefined)
    .sort((a, b) => a.entry.scope - b.entry.scope);
  const atHome = written.map(({ entry, from }) => put(entry, from, scopes[entry.scope]?.locate(entry.key)));
  for (const [index, { entry, from }] of written.entries()) {
    const followed = (followers.get(idOf(from)) ?? []).filter((to) => put(entry, from, to));
    if (atHome[index] || followed.length > 0 || entry.value === undefined) continue;
    const home = scopes[entry.scope]?.locate(entry.key);
    onLoss(pairs.old.subtrees[entry.scope] ?? pairs.old.nodes[0], entry.key, !!home && carried.has(idOf(home)));
  }
  return carried;
}
