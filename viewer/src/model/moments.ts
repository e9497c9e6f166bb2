import { countPassing } from "../../../src/model/collections.ts";

/** When something happened: in which tick, and after how many milliseconds of the tree's time. */
export interface Moment {
  readonly tick: number;
  readonly time: number;
}

/** How many of the ascending `values` are below `limit`, or else at it. */
export function countBelow(values: readonly number[], limit: number, orAt = false): number {
  return countPassing(values.length, (index) => values[index] < limit || (orAt && values[index] === limit));
}

/** The moments of a history, as four lists of one length. Events that follow each other mostly share one. */
export class Moments {
  /** The index of the first event of each. */
  readonly starts: number[] = [];
  readonly ticks: number[] = [];
  readonly times: number[] = [];
  /** The time of day, in milliseconds since 1970. */
  readonly walls: number[] = [];
  private lastFound = 0;

  /** A `.jsonl` may not say. */
  get knowsTimeOfDay(): boolean {
    return this.walls[0] > 0;
  }

  add(start: number, tick: number, time: number, wall: number): void {
    this.starts.push(start);
    this.ticks.push(tick);
    this.times.push(time);
    this.walls.push(wall);
  }

  /** The number of the moment of the event at `index`. */
  of(index: number): number {
    const { starts, lastFound } = this;
    if (starts[lastFound] <= index && index < starts[lastFound + 1]) return lastFound;
    this.lastFound = countBelow(starts, index, true) - 1;
    return this.lastFound;
  }

  /** The time of day at any moment, also between events. A virtual clock may give many ticks one time. */
  wallAt({ tick, time }: Moment): number {
    const { ticks, times, walls } = this;
    const byTick = tick > 0 && ticks[ticks.length - 1] > 0 ? countBelow(ticks, tick, true) : Infinity;
    const at = Math.max(Math.min(countBelow(times, time, true), byTick) - 1, 0);
    return walls[at] + time - times[at];
  }

  /** The last tick that had begun at a time, or else the first. */
  atTime(time: number): Moment {
    return { tick: this.ticks[Math.max(countBelow(this.times, time, true) - 1, 0)], time };
  }

  /** The opposite of `wallAt`. While the tree's time stood still, it is the moment at which that began. */
  atWall(wall: number): Moment {
    const { ticks, times, walls } = this;
    const at = Math.max(countBelow(walls, wall, true) - 1, 0);
    return { tick: ticks[at], time: Math.min(times[at] + wall - walls[at], times[at + 1] ?? Infinity) };
  }
}
