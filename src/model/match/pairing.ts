import { groupsOf } from "./order.ts";
import { type MatchNode, Numbering, type Trait, Version } from "./version.ts";

/** Two versions of a tree, and the pairs that have been made so far. */
export class Pairing {
  readonly old: Version;
  readonly now: Version;
  /** By old number. */
  readonly guesses: Uint8Array;
  /** Counts nodes by their signs, and is all zeros between two uses. */
  private readonly stock: Int32Array;

  constructor(before: readonly MatchNode[], after: readonly MatchNode[]) {
    const numbering = new Numbering();
    this.old = new Version(before, numbering);
    this.now = new Version(after, numbering);
    this.guesses = new Uint8Array(before.length + 1);
    this.stock = new Int32Array(numbering.size + 1);
  }

  /** Pairs two nodes if both are free, and all below them if their branches are alike. */
  join(old: number, now: number, isGuess = false): void {
    if (!this.old.isFree(old) || !this.now.isFree(now)) return;
    const size = this.old.shape[old] === this.now.shape[now] ? this.old.end[old] - old : 1;
    for (let step = 0; step < size; step++) {
      if (!this.old.isFree(old + step) || !this.now.isFree(now + step)) continue;
      this.old.partner[old + step] = now + step;
      this.now.partner[now + step] = old + step;
      this.guesses[old + step] = Number(isGuess);
    }
  }

  /** The free nodes of two lists, grouped by a trait that both lists have. */
  groups(olds: readonly number[], nows: readonly number[], trait: Trait): [olds: number[], nows: number[]][] {
    return groupsOf(olds.filter(this.old.isFree), nows.filter(this.now.isFree), this.old[trait], this.now[trait]);
  }

  /** Pairs the free nodes that are alone in their lists in having a trait. */
  joinUnique(olds: readonly number[], nows: readonly number[], trait: Trait, isGuess = false): void {
    for (const [these, those] of this.groups(olds, nows, trait)) {
      if (these.length === 1 && those.length === 1) this.join(these[0], those[0], isGuess);
    }
  }

  /** From 0 to 1, how much of their names and attributes two nodes share. An attribute with another value counts a little. */
  likeness(old: number, now: number): number {
    const [these, those] = [this.old.node(old).attributes, new Map(this.now.node(now).attributes)];
    const [oldName, nowName] = [this.old.name[old], this.now.name[now]];
    let shared = oldName !== 0 && oldName === nowName ? 1 : 0;
    for (const [name, text] of these) if (those.has(name)) shared += those.get(name) === text ? 1 : 0.25;
    const total = these.length + those.size + Math.sign(oldName) + Math.sign(nowName);
    return total === 0 ? 1 : (2 * shared) / total;
  }

  /** From 0 to 1, how much of all that is below two nodes is the same, in any order. */
  overlap(old: number, now: number): number {
    const { stock } = this;
    const { end: oldEnd, sign: oldSigns } = this.old;
    const { end: nowEnd, sign: nowSigns } = this.now;
    const total = oldEnd[old] - old + nowEnd[now] - now - 2;
    let shared = 0;
    for (let uid = old + 1; uid < oldEnd[old]; uid++) stock[oldSigns[uid]]++;
    for (let uid = now + 1; uid < nowEnd[now]; uid++) if (stock[nowSigns[uid]]-- > 0) shared++;
    for (let uid = old + 1; uid < oldEnd[old]; uid++) stock[oldSigns[uid]] = 0;
    for (let uid = now + 1; uid < nowEnd[now]; uid++) stock[nowSigns[uid]] = 0;
    return total === 0 ? 1 : (2 * shared) / total;
  }
}
