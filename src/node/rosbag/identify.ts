// Before Jazzy, a change has only its node's name, and even Nav2's own trees give one name to several nodes. Every
// reading of the log is followed until the rules of a tick speak against it, so later changes settle earlier ones.

import type { Outline } from "../../observe/outline.ts";
import type { NodeFinder } from "./goals.ts";
import type { Change } from "./tree-log.ts";
import { type Walk, WalkRules } from "./walk-rules.ts";

const MOST_READINGS = 64;

/** The node that a reading took for a change, where there was a choice or a broken rule. */
interface Choice {
  readonly index: number;
  readonly uid: number;
  readonly isOdd: boolean;
  readonly earlier: Choice | undefined;
  /** Other readings that were as good, and were given up here. */
  rivals?: Choice[];
}

interface Reading {
  readonly walk: Walk;
  readonly cost: number;
  choice: Choice | undefined;
}

export interface Identities {
  /** For each change. */
  readonly uids: Uint32Array;
  /** By the index of a change that fits two nodes equally well, the one that was not taken. */
  readonly doubts: ReadonlyMap<number, number>;
  /** The indexes of changes that the tree's structure does not allow, in order. */
  readonly oddities: readonly number[];
  /** There were more readings than could be followed, so there may be mistakes beyond the doubts. */
  readonly isCrowded: boolean;
}

function giveUp(rival: Reading, kept: Reading): void {
  if (rival.cost !== kept.cost || rival.choice === undefined || kept.choice === undefined) return;
  if (rival.choice === kept.choice) return;
  // A copy, since other readings may share the choice.
  kept.choice = { ...kept.choice, rivals: [...(kept.choice.rivals ?? []), rival.choice] };
}

/** The best reading for each walk. Among equals the first stays, which has the nodes that come first in the tree. */
function prune(readings: Reading[]): Reading[] {
  if (readings.length === 1) return readings;
  readings.sort((a, b) => a.cost - b.cost);
  const [best] = readings;
  const byWalk = new Map<string, Reading>();
  for (const reading of readings) {
    if (reading.cost > best.cost + 1) break;
    const key = `${reading.walk.statuses}${reading.walk.at},${reading.walk.last}`;
    if (byWalk.has(key) || byWalk.size === MOST_READINGS) giveUp(reading, byWalk.get(key) ?? best);
    else byWalk.set(key, reading);
  }
  return [...byWalk.values()];
}

function settle(last: Choice | undefined, uids: Uint32Array, isCrowded: boolean): Identities {
  const taken = new Set<Choice | undefined>([undefined]);
  const rivals: Choice[] = [];
  const oddities: number[] = [];
  for (let choice = last; choice !== undefined; choice = choice.earlier) {
    taken.add(choice);
    uids[choice.index] = choice.uid;
    if (choice.isOdd) oddities.push(choice.index);
    for (const rival of choice.rivals ?? []) rivals.push(rival);
  }
  const doubts = new Map<number, number>();
  // The list grows while it is read.
  for (const choice of rivals) {
    if (taken.has(choice)) continue;
    taken.add(choice);
    if (choice.uid !== uids[choice.index]) doubts.set(choice.index, choice.uid);
    rivals.push(choice.earlier as Choice, ...(choice.rivals ?? []));
  }
  return { uids, doubts, oddities: oddities.reverse(), isCrowded };
}

/** Finds the node of each change. Each must have a candidate. */
export function identify(changes: readonly Change[], outline: Outline, finder: NodeFinder): Identities {
  const uids = Uint32Array.from(changes, (change) => finder.candidates(change)[0]);
  if (changes.every(({ uid }) => uid !== undefined)) return settle(undefined, uids, false);
  const rules = new WalkRules(outline);
  let readings: Reading[] = [{ walk: rules.start, cost: 0, choice: undefined }];
  let isCrowded = false;
  for (const [index, change] of changes.entries()) {
    const candidates = finder.candidates(change);
    const next: Reading[] = [];
    for (const { walk: before, cost: paid, choice: earlier } of readings) {
      for (const uid of candidates) {
        const { walk, cost, isOdd } = rules.step(change.followsGap ? rules.start : before, uid, change.from, change.to);
        const choice = candidates.length > 1 || isOdd ? { index, uid, isOdd, earlier } : earlier;
        next.push({ walk, cost: paid + cost, choice });
      }
    }
    readings = prune(next);
    isCrowded ||= readings[MOST_READINGS - 1]?.cost === readings[0].cost;
  }
  const [best, ...others] = readings;
  for (const other of others) giveUp(other, best);
  return settle(best.choice, uids, isCrowded);
}
