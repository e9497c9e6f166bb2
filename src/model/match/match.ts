import { joinByContent } from "./by-content.ts";
import { joinByPlace } from "./by-place.ts";
import { Pairing } from "./pairing.ts";
import type { MatchNode, Version } from "./version.ts";

export type { MatchNode };

/** Which node of one version of a tree is which of another. Nodes go by their numbers, from 1. */
export interface Matching {
  /** What an old node has become, unless it was removed. */
  newOf(old: number): number | undefined;
  /** What a new node was, unless it was added. */
  oldOf(now: number): number | undefined;
  /** Whether another pairing of an old node is about as likely, as when one of three twins was removed. */
  isGuess(old: number): boolean;
}

/** The old nodes that hold a leaf of which no copy came or went. Any other may only look like its own copy. */
function uncopied(pairing: Pairing): number[] {
  const { old, now } = pairing;
  const holdsOne = new Uint8Array(old.count + 1);
  for (const [olds, nows] of pairing.groups(old.free().filter(old.isLeaf), now.free(), "shape")) {
    if (olds.length === nows.length) for (const uid of olds) holdsOne[uid] = 1;
  }
  for (let uid = old.count; uid > 0; uid--) holdsOne[old.parent[uid]] |= holdsOne[uid];
  return old.free().filter((uid) => holdsOne[uid] === 1);
}

/** What is left over on both sides has moved, if it is alike enough. */
function joinLeftovers(pairing: Pairing): void {
  const { old, now } = pairing;
  for (const [olds, nows] of pairing.groups(old.free(), now.free(), "shape")) {
    const [these, those] = [olds.filter(old.isFree), nows.filter(now.isFree)];
    for (const [index, uid] of these.slice(0, those.length).entries()) pairing.join(uid, those[index], true);
  }
  for (const [[a, ...olds], [b, ...nows]] of pairing.groups(old.free(), now.free(), "type")) {
    const isAlone = olds.length + nows.length === 0;
    if (isAlone && old.isLeaf(a) && now.isLeaf(b) && pairing.likeness(a, b) > 0.5) pairing.join(a, b, true);
  }
}

/** Where a node was wrapped in its like, or unwrapped from it, either of the two may be the one that stayed. */
function doubtNested({ guesses }: Pairing, version: Version, oldNumber: (uid: number) => number): void {
  const { parent, label, end } = version;
  const isLikeParent = (uid: number) => parent[uid] !== 0 && label[uid] === label[parent[uid]];
  const isOnlyChild = (uid: number) => parent[uid] === uid - 1 && end[uid] === end[uid - 1];
  for (let top = 1, last = 1; top <= version.count; top = ++last) {
    while (last < version.count && isOnlyChild(last + 1) && isLikeParent(last + 1)) last++;
    const chain = Array.from({ length: last - top + 1 }, (_, step) => top + step);
    if (chain.some(version.isFree)) for (const uid of chain) if (!version.isFree(uid)) guesses[oldNumber(uid)] = 1;
  }
}

/**
 * Pairs the nodes of two versions of a tree, or of several trees, through wrapping, moving, renaming and inserting.
 * The surest signs come first: a branch or a name that is unique, then what a parent holds, then a node's place.
 */
export function matchTrees(before: readonly MatchNode[], after: readonly MatchNode[]): Matching {
  const pairing = new Pairing(before, after);
  const { old, now, guesses } = pairing;
  pairing.joinUnique(uncopied(pairing), now.free(), "shape");
  pairing.joinUnique(old.free(), now.free(), "title");
  joinByPlace(pairing, "content");
  joinByContent(pairing);
  joinByPlace(pairing, "certainty");
  // More is unique among what is left over.
  pairing.joinUnique(old.free(), now.free(), "shape");
  pairing.joinUnique(old.free(), now.free(), "title");
  joinByContent(pairing);
  joinByPlace(pairing, "likeness");
  joinLeftovers(pairing);
  doubtNested(pairing, old, (uid) => uid);
  doubtNested(pairing, now, (uid) => now.partner[uid]);
  return {
    newOf: (uid) => old.partner[uid] || undefined,
    oldOf: (uid) => now.partner[uid] || undefined,
    isGuess: (uid) => guesses[uid] === 1,
  };
}
