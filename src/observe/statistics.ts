import type { Swap } from "../define/tree-node.ts";
import type { Result } from "../model/status.ts";
import type { Tree } from "../run/tree.ts";
import type { TreeEvent } from "./events.ts";
import { type Outline, outlineOf } from "./outline.ts";
import type { Recording } from "./recording.ts";
import { watchEvents } from "./watch.ts";

/** What one node has done. */
export interface NodeStatistics {
  readonly uid: number;
  readonly id: string;
  readonly name: string;
  successes: number;
  failures: number;
  skips: number;
  halts: number;
  /** How long it was RUNNING, over all its runs that have ended, and in the longest. */
  totalMs: number;
  longestMs: number;
  /** How it last ended. This outlasts the reset that makes the node IDLE. */
  lastResult: Result | "HALTED" | undefined;
  /** The reason for that failure, or the cause of that halt. */
  lastReason: string | undefined;
  lastTick: number | undefined;
}

const COUNTERS = { SUCCESS: "successes", FAILURE: "failures", SKIPPED: "skips", HALTED: "halts" } as const;

interface Tally {
  readonly statistics: NodeStatistics[];
  count(event: TreeEvent): void;
  /** Goes on with the nodes of a new tree. Each takes over the figures of the one that it was. */
  move(outline: Outline, swap: Swap): void;
}

function blanksOf({ nodes }: Outline): NodeStatistics[] {
  const blank = { successes: 0, failures: 0, skips: 0, halts: 0, totalMs: 0, longestMs: 0 };
  const last = { lastResult: undefined, lastReason: undefined, lastTick: undefined };
  return nodes.map(({ uid, id, name }) => ({ uid, id, name, ...blank, ...last }));
}

function tally(first: Outline): Tally {
  const statistics = blanksOf(first);
  let startTimes = new Float64Array(statistics.length);

  function move(outline: Outline, { oldNodes, partnerOf }: Swap): void {
    const [olds, oldTimes] = [statistics.splice(0), startTimes];
    for (const blank of blanksOf(outline)) statistics.push(blank);
    startTimes = new Float64Array(statistics.length);
    for (const [index, old] of oldNodes.entries()) {
      const { uid, id, name } = partnerOf(old) ?? {};
      if (uid === undefined) continue;
      statistics[uid - 1] = Object.assign(olds[index], { uid, id, name });
      startTimes[uid - 1] = oldTimes[index];
    }
  }

  function count(event: TreeEvent): void {
    if (event.type !== "transition") return;
    const { uid, from, to, time } = event;
    if (to === "RUNNING") startTimes[uid - 1] = time;
    if (to === "RUNNING" || (to === "IDLE" && from !== "RUNNING")) return;
    const node = statistics[uid - 1];
    const tookMs = from === "RUNNING" ? time - startTimes[uid - 1] : 0;
    node.lastResult = to === "IDLE" ? "HALTED" : to;
    node.lastReason = event.halt?.message ?? event.reason;
    node.lastTick = event.tick;
    node[COUNTERS[node.lastResult]]++;
    node.totalMs += tookMs;
    node.longestMs = Math.max(node.longestMs, tookMs);
  }
  return { statistics, count, move };
}

/** The statistics of every node of a recording. A node's index is its `uid` less one. */
export function statisticsOf(recording: Recording): readonly Readonly<NodeStatistics>[] {
  const { statistics, count } = tally(recording.outline);
  for (const event of recording) count(event);
  return statistics;
}

/** Keeps the statistics of every node of a tree up to date, until `stop` is called. */
export function watchStatistics(tree: Tree): {
  readonly statistics: readonly Readonly<NodeStatistics>[];
  readonly stop: () => void;
} {
  const { statistics, count, move } = tally(outlineOf(tree.blueprint));
  const onSwap = (swap: Swap): void => move(outlineOf(tree.blueprint), swap);
  return { statistics, stop: watchEvents(tree, count, { transitionsOnly: true, onSwap }) };
}
