import type { History } from "./history.ts";

/** A sum is kept after each so many transitions, so that a scrub through a long run counts few of them again. */
const BLOCK = 1024;

/** How often a node has ended in each way, and how long it ran, over the runs that have ended. */
export interface Sum {
  success: number;
  failure: number;
  halted: number;
  skipped: number;
  totalMs: number;
  longestMs: number;
}

/** One node's statistics at any point of a history. */
export class Tally {
  private readonly history: History;
  private readonly uid: number;
  private readonly sums: Sum[] = [{ success: 0, failure: 0, halted: 0, skipped: 0, totalMs: 0, longestMs: 0 }];

  constructor(history: History, uid: number) {
    this.history = history;
    this.uid = uid;
  }

  /** Over the node's first `count` transitions. */
  after(count: number): Sum {
    const { sums } = this;
    const block = Math.floor(count / BLOCK);
    while (sums.length <= block) sums.push(this.countOn(sums.length - 1, sums.length * BLOCK));
    return this.countOn(block, count);
  }

  private countOn(block: number, end: number): Sum {
    const { history } = this;
    const { marks = [], indices = [] } = history.tracks[this.uid] ?? {};
    const timeAt = (at: number) => history.at(indices[at]).time;
    const sum = { ...this.sums[block] };
    for (let at = block * BLOCK; at < end; at++) {
      const mark = marks[at];
      if (mark === "running") continue;
      const tookMs = at > 0 && marks[at - 1] === "running" ? timeAt(at) - timeAt(at - 1) : 0;
      sum[mark]++;
      sum.totalMs += tookMs;
      sum.longestMs = Math.max(sum.longestMs, tookMs);
    }
    return sum;
  }
}
