import type { TransitionEvent, TreeEvent, WriteEvent } from "../../../src/observe/events.ts";
import type { Outline } from "../../../src/observe/outline.ts";
import { Recording } from "../../../src/observe/recording.ts";

/** What a transition is shown as. Resets never reach the page, so a step to IDLE is a halt. */
export const MARKS = {
  RUNNING: "running",
  SUCCESS: "success",
  FAILURE: "failure",
  SKIPPED: "skipped",
  IDLE: "halted",
} as const;
export type Mark = (typeof MARKS)[keyof typeof MARKS];

/** Where nobody counts ticks, a result is news for this long. */
const FRESH_MS = 300;

/** One node's transitions, as three lists of one length. */
export interface Track {
  /** Into the history's events. */
  readonly indices: number[];
  readonly marks: Mark[];
  readonly places: number[];
}

/** A node's last transition before a cursor. It is `fresh` if it still lasts, or belongs to the cursor's tick. */
export interface Outcome {
  readonly index: number;
  readonly event: TransitionEvent;
  readonly mark: Mark;
  readonly isFresh: boolean;
}

/** How many of the ascending `values` are below `limit`. */
export function countBelow(values: readonly number[], limit: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where an event lies on the timeline: at its tick or, in BehaviorTree.CPP's logs, which count none, at its time. */
export function placeOf({ tick, time }: TreeEvent): number {
  return tick > 0 ? tick : time;
}

/**
 * What a tree did, indexed so that its state at any moment is a binary search away.
 * A cursor is the number of events that have happened.
 */
export class History {
  readonly events: Recording;
  /** By `uid`. */
  readonly tracks: (Track | undefined)[];
  /** The cursors to scrub through: the end of each tick, or else each transition. */
  readonly steps: number[] = [];
  readonly stepPlaces: number[] = [];
  /** The events before this one only sum up a past that was dropped. */
  start = 0;
  hasTicks = false;
  private readonly writes = new Map<string, number[]>();

  constructor(outline: Outline) {
    this.events = new Recording(outline);
    this.tracks = new Array(outline.nodes.length + 1);
  }

  get length(): number {
    return this.events.length;
  }

  readonly add = (event: TreeEvent): void => {
    const index = this.events.length;
    this.events.append(event);
    this.hasTicks ||= event.tick > 0;
    if (event.type === "transition") {
      this.tracks[event.uid] ??= { indices: [], marks: [], places: [] };
      const track = this.tracks[event.uid] as Track;
      track.indices.push(index);
      track.marks.push(MARKS[event.to]);
      track.places.push(placeOf(event));
    } else if (event.type === "write") {
      const address = `${event.scope}\0${event.key}`;
      if (!this.writes.get(address)?.push(index)) this.writes.set(address, [index]);
    }
    if (event.type === "tick" || (event.type === "transition" && !this.hasTicks)) {
      this.steps.push(index + 1);
      this.stepPlaces.push(placeOf(event));
    }
  };

  /** Says that the events so far were a summary. */
  endSummary(): void {
    this.start = this.length;
    this.steps.length = this.stepPlaces.length = 0;
  }

  /** The last event before `cursor`. */
  momentAt(cursor: number): TreeEvent | undefined {
    return cursor > 0 ? this.events.at(cursor - 1) : undefined;
  }

  /** The step that `place` on the timeline belongs to. */
  cursorAt(place: number): number {
    const { steps, stepPlaces } = this;
    const step = countBelow(stepPlaces, place) - (this.hasTicks ? 0 : 1);
    return steps[Math.max(step, 0)] ?? this.length;
  }

  /** The cursor that is `count` steps after this one, or before it. */
  stepFrom(cursor: number, count: number): number {
    const step = count < 0 ? countBelow(this.steps, cursor) + count : countBelow(this.steps, cursor + 1) + count - 1;
    return this.steps[Math.max(step, 0)] ?? this.length;
  }

  outcomeAt(uid: number, cursor: number): Outcome | undefined {
    const track = this.tracks[uid];
    const index = track?.indices[countBelow(track.indices, cursor) - 1];
    if (index === undefined) return undefined;
    const event = this.events.at(index) as TransitionEvent;
    const now = this.events.at(cursor - 1);
    const isRecent = this.hasTicks ? event.tick === now.tick : now.time - event.time < FRESH_MS;
    return { index, event, mark: MARKS[event.to], isFresh: isRecent || event.to === "RUNNING" };
  }

  /** The `uid` of the running node that started last, which is the tip of a running branch. */
  tipAt(cursor: number): number | undefined {
    let tip: number | undefined;
    let latest = -1;
    this.tracks.forEach((track, uid) => {
      const at = track === undefined ? -1 : countBelow(track.indices, cursor) - 1;
      if (track?.marks[at] !== "running" || track.indices[at] < latest) return;
      tip = uid;
      latest = track.indices[at];
    });
    return tip;
  }

  /** The last write to an entry before `cursor`. */
  writeAt(scope: string, key: string, cursor: number): WriteEvent | undefined {
    return this.lastOf(this.writes.get(`${scope}\0${key}`) ?? [], cursor);
  }

  /** The last write to each entry that is set at `cursor`. */
  entriesAt(cursor: number): WriteEvent[] {
    return [...this.writes.values()].flatMap((indices) => {
      const write = this.lastOf(indices, cursor);
      return write?.value === undefined ? [] : write;
    });
  }

  private lastOf(indices: readonly number[], cursor: number): WriteEvent | undefined {
    const index = indices[countBelow(indices, cursor) - 1];
    return index === undefined ? undefined : (this.events.at(index) as WriteEvent);
  }
}
