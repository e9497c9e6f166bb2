import { nearest } from "../suggest.ts";
import { MOST_WRAPPERS } from "./by-content.ts";
import { commonOrder, favourites, groupsOf, longestRise, type Pair } from "./order.ts";
import type { Pairing } from "./pairing.ts";
import type { Trait, Version } from "./version.ts";

type Lists = readonly [olds: number[], nows: number[]];

/**
 * How much it takes to pair two nodes in one place: that they hold the same things, that nothing else fits, or only
 * that they are alike.
 */
export type Demand = "content" | "certainty" | "likeness";

/** Up to this many pairs of nodes are compared one by one. */
const MOST_COMPARED = 400;

const zip = ([olds, nows]: Lists): Pair[] => olds.map((old, index) => [old, nows[index]]);

/** A list, in which each free node of a type that the other list lacks is followed by its children. */
function seeThrough(version: Version, list: number[], otherTypes: ReadonlySet<number>, depth = 0): number[] {
  if (depth === MOST_WRAPPERS) return list;
  return list.flatMap((uid) =>
    version.isFree(uid) && !otherTypes.has(version.type[uid])
      ? [uid, ...seeThrough(version, version.childrenOf(uid), otherTypes, depth + 1)]
      : uid,
  );
}

/** Pairs the children of two paired parents by what they are and where they stand among each other. */
class Siblings {
  private readonly pairing: Pairing;
  private readonly lists: Lists;
  /** What is paired below a guess is a guess too. */
  private readonly isGuess: boolean;
  private readonly demand: Demand;

  constructor(pairing: Pairing, lists: Lists, isGuess: boolean, demand: Demand) {
    this.demand = demand;
    this.pairing = pairing;
    this.lists = lists;
    this.isGuess = isGuess;
  }

  /** Pairs those of which there is no doubt. */
  settle(): void {
    const { pairing, lists, isGuess } = this;
    pairing.joinUnique(...lists, "shape", isGuess);
    pairing.joinUnique(...lists, "title", isGuess);
    for (const gap of this.gaps()) this.joinInOrder(gap, "shape");
    for (const gap of this.gaps()) this.joinInOrder(gap, "label");
    for (const [olds, nows] of this.demand === "likeness" ? pairing.groups(...lists, "label") : []) {
      if (olds.length + nows.length === 2 && pairing.overlap(olds[0], nows[0]) > 0)
        pairing.join(olds[0], nows[0], isGuess);
    }
    for (const gap of this.gaps()) this.joinInOrder(gap, "type");
    if (this.demand !== "likeness") return;
    for (const gap of this.gaps()) this.joinMostAlike(gap);
  }

  /** Pairs twins so that few of them have moved. */
  guess(traits: readonly Trait[]): void {
    const { pairing } = this;
    for (const trait of traits) {
      for (const gap of this.gaps()) {
        for (const pair of commonOrder(...gap, pairing.old[trait], pairing.now[trait])) pairing.join(...pair, true);
      }
      if (trait !== "shape") continue;
      for (const [olds, nows] of pairing.groups(...this.lists, trait)) {
        for (const pair of zip([olds.slice(0, nows.length), nows])) pairing.join(...pair, true);
      }
    }
  }

  /** Pairs nodes whose type has changed. */
  retype(): void {
    const { pairing } = this;
    for (const [olds, nows] of this.gaps()) {
      const isOneForOne = olds.length === nows.length;
      if (olds.length * nows.length <= MOST_COMPARED) {
        const options = olds.flatMap((old) => nows.map((now) => [old, now, this.kinship(old, now)] as const));
        for (const pair of favourites(options.filter(([, , score]) => score >= 0.5))) {
          pairing.join(...pair, this.isGuess || !isOneForOne);
        }
      }
      for (const [old, now] of isOneForOne ? zip([olds, nows]) : []) {
        const kinship = this.kinship(old, now);
        if (kinship > 0) pairing.join(old, now, this.isGuess || kinship < 0.5 || olds.length > 1);
      }
    }
  }

  /** The same lists with what wrappers hold, if there are any. */
  unwrapped(): Siblings | undefined {
    const { old, now } = this.pairing;
    const [olds, nows] = this.lists;
    const typesOf = (version: Version, list: number[]) =>
      new Set(list.filter(version.isFree).map((uid) => version.type[uid]));
    const lists: Lists = [seeThrough(old, olds, typesOf(now, nows)), seeThrough(now, nows, typesOf(old, olds))];
    const hasMore = lists[0].length + lists[1].length > olds.length + nows.length;
    return hasMore ? new Siblings(this.pairing, lists, this.isGuess, this.demand) : undefined;
  }

  /** The free nodes between each two neighbours that have kept their order, where both versions have some. */
  private gaps(): Lists[] {
    const { old, now } = this.pairing;
    const [olds, nows] = this.lists;
    if (!olds.some(old.isFree) || !nows.some(now.isFree)) return [];
    const here = new Set(nows);
    const posts = longestRise(
      olds.filter((uid) => here.has(old.partner[uid])),
      (uid) => old.partner[uid],
    );
    const gaps: Lists[] = [];
    let [oldAt, nowAt] = [0, 0];
    for (const post of [...posts, 0]) {
      const gap: Lists = [[], []];
      for (; oldAt < olds.length && olds[oldAt] !== post; oldAt++)
        if (old.isFree(olds[oldAt])) gap[0].push(olds[oldAt]);
      for (; nowAt < nows.length && nows[nowAt] !== old.partner[post]; nowAt++) {
        if (now.isFree(nows[nowAt])) gap[1].push(nows[nowAt]);
      }
      if (gap[0].length > 0 && gap[1].length > 0) gaps.push(gap);
    }
    return gaps;
  }

  /** Twins are told apart by their order, if none came or went and nothing has passed one. */
  private joinInOrder(gap: Lists, trait: Trait): void {
    const { pairing } = this;
    const groups = pairing.groups(...gap, trait).filter((group) => this.isOnlyEdited(group));
    const pairs = groups.flatMap(zip).sort((a, b) => a[0] - b[0]);
    const keepsOrder = pairs.every(([, now], index) => index === 0 || now > pairs[index - 1][1]);
    const sure = keepsOrder ? pairs : groups.filter(([olds]) => olds.length === 1).flatMap(zip);
    for (const pair of sure) pairing.join(...pair, this.isGuess);
  }

  /** Whether no other pairing of a group than that in order would leave more of it unchanged. */
  private isOnlyEdited(group: Lists): boolean {
    const { old, now } = this.pairing;
    if (group[0].length !== group[1].length) return false;
    const pairs = zip(group);
    const holdsSame = ([a, b]: Pair) =>
      old.shape[a] === now.shape[b] || (!old.isLeaf(a) && this.pairing.overlap(a, b) > 0.5);
    if (this.demand === "content" && !pairs.every(holdsSame)) return false;
    const isWrapped = ([a, b]: Pair) => now.wraps(b, old.shape[a]) || old.wraps(a, now.shape[b]);
    if (pairs.some(isWrapped)) return false;
    if (pairs.length === 1) return true;
    const unchanged = pairs.filter(([a, b]) => old.shape[a] === now.shape[b]).length;
    const twins = groupsOf(...group, old.shape, now.shape);
    if (unchanged < twins.reduce((sum, [olds, nows]) => sum + Math.min(olds.length, nows.length), 0)) return false;
    const inOrder = new Map(pairs);
    return this.mostAlike(group).every(([a, b]) => inOrder.get(a) === b);
  }

  private joinMostAlike(gap: Lists): void {
    const { pairing } = this;
    for (const group of pairing.groups(...gap, "type")) {
      for (const pair of this.mostAlike(group)) {
        pairing.join(...pair, this.isGuess || Math.min(pairing.likeness(...pair), pairing.overlap(...pair)) <= 0.5);
      }
    }
  }

  private mostAlike([olds, nows]: Lists): Pair[] {
    if (olds.length * nows.length > MOST_COMPARED) return [];
    const score = (old: number, now: number) => this.pairing.likeness(old, now) + this.pairing.overlap(old, now);
    return favourites(olds.flatMap((old) => nows.map((now) => [old, now, score(old, now)] as const)));
  }

  /** How much speaks for two nodes of different types being one: their children, names, attributes and spelling. */
  private kinship(a: number, b: number): number {
    const { pairing } = this;
    const { old, now } = pairing;
    if (old.isLeaf(a) !== now.isLeaf(b) || old.type[a] === now.type[b]) return 0;
    const [before, after] = [old.node(a), now.node(b)];
    const isBare = before.attributes.length + after.attributes.length + old.name[a] + now.name[b] === 0;
    const children = old.childrenOf(a);
    const kept = children.filter((child) => !old.isFree(child) && now.parent[old.partner[child]] === b).length;
    const isNamesake = old.name[a] !== 0 && old.name[a] === now.name[b];
    const isRespelt = old.isLeaf(a) && nearest(before.id, [after.id]) !== undefined;
    const share = kept === 0 ? 0 : (2 * kept) / (children.length + now.childrenOf(b).length);
    return share + (isBare ? 0.1 : pairing.likeness(a, b)) + Number(isNamesake) + Number(isRespelt) / 2;
  }
}

/** From the roots down, pairs the free children of paired parents. */
export function joinByPlace(pairing: Pairing, demand: Demand): void {
  const { old, now } = pairing;
  for (let uid = 0; uid <= old.count; uid++) {
    if (uid !== 0 && old.isFree(uid)) continue;
    const lists: Lists = [old.childrenOf(uid), now.childrenOf(old.partner[uid])];
    if (!lists[0].some(old.isFree) || !lists[1].some(now.isFree)) continue;
    const siblings = new Siblings(pairing, lists, pairing.guesses[uid] === 1, demand);
    siblings.settle();
    siblings.unwrapped()?.settle();
    if (demand !== "likeness") continue;
    siblings.guess(["shape", "label"]);
    siblings.unwrapped()?.guess(["shape"]);
    siblings.guess(["type"]);
    siblings.retype();
  }
}
