import { codeOf, STATUSES, subjectOf, toOf } from "../../../src/model/status.ts";
import {
  type ErrorEvent,
  type TransitionEvent,
  type TreeEvent,
  unpackEvent,
  type WriteEvent,
} from "../../../src/observe/events.ts";
import { repeatEntry } from "../../../src/observe/exact/entries.ts";
import type { EventSink } from "../../../src/viewer-link/batch.ts";
import { countBelow, type Moment, Moments } from "./moments.ts";

/** What a transition is shown as. Resets never reach the page, so a step to IDLE is a halt. */
export const MARKS = {
  RUNNING: "running",
  SUCCESS: "success",
  FAILURE: "failure",
  SKIPPED: "skipped",
  IDLE: "halted",
} as const;
export type Mark = (typeof MARKS)[keyof typeof MARKS];
const MARK_OF_CODE = STATUSES.map((status) => MARKS[status]);

/** Where nobody counts ticks, a result is news for this long. */
const FRESH_MS = 300;

/** One node's transitions, as three lists of one length. */
export interface Track {
  /** Into the history's events. */
  readonly indices: number[];
  readonly marks: Mark[];
  readonly places: number[];
  /** The indices of its failures and halts. */
  readonly setbacks: number[];
}

/** A node's last transition before a cursor. It is `fresh` if it still lasts, or belongs to the cursor's tick. */
export interface Outcome {
  readonly index: number;
  readonly event: TransitionEvent;
  readonly mark: Mark;
  readonly isFresh: boolean;
}

/** Something that a node threw. */
export interface Fault {
  readonly index: number;
  readonly event: ErrorEvent;
}

const lastBelow = (indices: readonly number[] = [], cursor: number): number | undefined =>
  indices[countBelow(indices, cursor) - 1];

/**
 * What a tree did, indexed so that its state at any moment is a binary search away.
 * A cursor is the number of events that have happened. A place on the timeline is a tick or, without those, a time.
 */
export class History implements EventSink {
  readonly moments = new Moments();
  /** By `uid`. */
  readonly tracks: (Track | undefined)[];
  /** The cursors to step through: the end of each tick, or else each transition. */
  readonly steps: number[] = [];
  readonly stepPlaces: number[] = [];
  /** The indices of all errors. */
  readonly errors: number[] = [];
  /** The events before this one only sum up a past that was dropped. */
  start = 0;
  length = 0;
  /** BehaviorTree.CPP's logs count none. */
  hasTicks = false;
  private readonly ignoresTicks: boolean;
  /** The event as a step or, if negative, the complement of its index in `detailed`. */
  private codes = new Int32Array(1024);
  /** What each event that is no step is like, and the number that it writes. */
  private readonly detailed: TreeEvent[] = [];
  private readonly numbers: number[] = [];
  /** By scope, then by key. */
  private readonly writes = new Map<string, Map<string, number[]>>();
  private readonly errorsByNode = new Map<number, number[]>();
  private place = 0;

  constructor(nodeCount: number, ignoresTicks = false) {
    this.tracks = new Array(nodeCount + 1);
    this.ignoresTicks = ignoresTicks;
  }

  get hasWrites(): boolean {
    return this.writes.size > 0;
  }

  moment(tick: number, time: number, wall: number): void {
    // A tick that threw has no end of its own.
    if (this.hasTicks && tick > this.place && this.lacksStep) this.addStep(this.length - 1);
    this.moments.add(this.length, tick, time, wall);
    this.hasTicks ||= tick > 0 && !this.ignoresTicks;
    this.place = this.hasTicks ? tick : time;
  }

  step(step: number): void {
    const index = this.append(step);
    const uid = subjectOf(step);
    if (uid > 0) this.addTransition(index, uid, toOf(step));
    else if (this.hasTicks) this.addStep(index);
  }

  event(event: TreeEvent, number: number): void {
    this.numbers.push(number);
    const index = this.append(~(this.detailed.push(event) - 1));
    if (event.type === "transition") this.addTransition(index, event.uid, codeOf(event.to));
    else if (event.type === "error") {
      this.errors.push(index);
      if (!this.errorsByNode.get(event.uid)?.push(index)) this.errorsByNode.set(event.uid, [index]);
    } else if (event.type === "write") {
      const scope = this.writes.get(event.scope);
      if (scope === undefined) this.writes.set(event.scope, new Map([[event.key, [index]]]));
      else if (!scope.get(event.key)?.push(index)) scope.set(event.key, [index]);
    }
  }

  /** Says that the events so far were a summary. */
  endSummary(): void {
    this.start = this.length;
    this.steps.length = this.stepPlaces.length = 0;
  }

  at(index: number): TreeEvent {
    const code = this.codes[index];
    const { ticks, times } = this.moments;
    const moment = this.moments.of(index);
    if (code >= 0) return unpackEvent(code, ticks[moment], times[moment]);
    return repeatEntry(this.detailed[~code], this.numbers[~code], ticks[moment], times[moment]);
  }

  /** The last event before `cursor`. */
  momentAt(cursor: number): Moment | undefined {
    return cursor > 0 ? this.at(cursor - 1) : undefined;
  }

  placeOf(moment: Moment | undefined): number {
    return (this.hasTicks ? moment?.tick : moment?.time) ?? 0;
  }

  /** The place of the last event. */
  get end(): number {
    return this.placeOf(this.momentAt(this.length));
  }

  /** The end of the tick that `place` belongs to; or all that has happened by that time. */
  cursorAt(place: number): number {
    if (this.hasTicks) return this.steps[countBelow(this.stepPlaces, place)] ?? this.length;
    const { starts, times } = this.moments;
    return Math.max(starts[countBelow(times, place, true)] ?? this.length, this.start);
  }

  /** The cursor that is `count` steps after this one, or before it. */
  stepFrom(cursor: number, count: number): number {
    const step = count < 0 ? countBelow(this.steps, cursor) + count : countBelow(this.steps, cursor + 1) + count - 1;
    return this.steps[Math.max(step, 0)] ?? this.length;
  }

  outcomeAt(uid: number, cursor: number, now = this.momentAt(cursor)): Outcome | undefined {
    const index = lastBelow(this.tracks[uid]?.indices, cursor);
    if (index === undefined || now === undefined) return undefined;
    const event = this.at(index) as TransitionEvent;
    const isRecent = this.hasTicks ? event.tick === now.tick : now.time - event.time < FRESH_MS;
    return { index, event, mark: MARKS[event.to], isFresh: isRecent || event.to === "RUNNING" };
  }

  /** The node's last failure or halt before `cursor`. */
  setbackAt(uid: number, cursor: number): Outcome | undefined {
    const index = lastBelow(this.tracks[uid]?.setbacks, cursor);
    return index === undefined ? undefined : this.outcomeAt(uid, index + 1);
  }

  /** The last error before `cursor`: of one node, or of any. */
  faultAt(cursor: number, uid?: number): Fault | undefined {
    const index = lastBelow(uid === undefined ? this.errors : this.errorsByNode.get(uid), cursor);
    return index === undefined ? undefined : { index, event: this.at(index) as ErrorEvent };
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
    return this.lastWrite(this.writes.get(scope)?.get(key), cursor);
  }

  /** The last write to each entry that is set at `cursor`. */
  entriesAt(cursor: number): WriteEvent[] {
    return [...this.writes.values()]
      .flatMap((scope) => [...scope.values()])
      .flatMap((indices) => {
        const write = this.lastWrite(indices, cursor);
        return write?.value === undefined ? [] : write;
      });
  }

  private lastWrite(indices: readonly number[] | undefined, cursor: number): WriteEvent | undefined {
    const index = lastBelow(indices, cursor);
    return index === undefined ? undefined : (this.at(index) as WriteEvent);
  }

  private get lacksStep(): boolean {
    const error = this.errors.at(-1) ?? -1;
    return error >= this.start && this.at(error).tick === this.place && this.stepPlaces.at(-1) !== this.place;
  }

  private append(code: number): number {
    if (this.length === this.codes.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.codes);
      this.codes = grown;
    }
    this.codes[this.length] = code;
    return this.length++;
  }

  private addTransition(index: number, uid: number, to: number): void {
    this.tracks[uid] ??= { indices: [], marks: [], places: [], setbacks: [] };
    const track = this.tracks[uid];
    const mark = MARK_OF_CODE[to];
    track.indices.push(index);
    track.marks.push(mark);
    track.places.push(this.place);
    if (mark === "failure" || mark === "halted") track.setbacks.push(index);
    if (!this.hasTicks) this.addStep(index);
  }

  private addStep(index: number): void {
    this.steps.push(index + 1);
    this.stepPlaces.push(this.place);
  }
}
