import type { Outline } from "../../../src/observe/outline.ts";
import type { SourceState } from "../../../src/viewer-link/protocol.ts";
import { type Fault, History, type Outcome } from "./history.ts";
import type { Moment } from "./moments.ts";
import { Shape } from "./shape.ts";

/** One run of a tree, and the moment of it that the page shows. */
export class Run {
  readonly shape: Shape;
  history: History;
  state: SourceState;
  private readonly isByTime: boolean;
  /** While the page looks at the past. Where nobody counts ticks, its `time` may lie between two events. */
  private past: { readonly cursor: number; readonly time?: number } | undefined;

  constructor(outline: Outline, state: SourceState, isByTime = false) {
    this.shape = new Shape(outline);
    this.history = new History(outline.nodes.length, isByTime);
    this.state = state;
    this.isByTime = isByTime;
  }

  get cursor(): number {
    return this.past?.cursor ?? this.history.length;
  }

  get isInPast(): boolean {
    return this.past !== undefined;
  }

  get now(): Moment | undefined {
    const last = this.history.momentAt(this.cursor);
    return this.past?.time === undefined ? last : { tick: last?.tick ?? 0, time: this.past.time };
  }

  get place(): number {
    return this.history.placeOf(this.now);
  }

  /** Forgets all events. */
  rewind(): void {
    this.history = new History(this.shape.outline.nodes.length, this.isByTime);
    this.past = undefined;
  }

  /** With no cursor, it goes to the latest event, and stays with that. */
  seek(cursor: number | undefined, time?: number): void {
    this.past = cursor !== undefined && cursor < this.history.length ? { cursor, time } : undefined;
  }

  seekPlace(place: number): void {
    const { history } = this;
    this.seek(history.cursorAt(place), history.hasTicks ? undefined : Math.max(place, history.stepPlaces[0] ?? 0));
  }

  outcomeOf(uid: number): Outcome | undefined {
    return this.history.outcomeAt(uid, this.cursor, this.now);
  }

  /** The last error, of one node or of any, unless the node has been ticked since. The halt that follows is no tick. */
  faultOf(uid?: number): Fault | undefined {
    const fault = this.history.faultAt(this.cursor, uid);
    const outcome = fault && this.outcomeOf(fault.event.uid);
    const isOver = fault && outcome && outcome.index > fault.index && outcome.mark !== "halted";
    return isOver ? undefined : fault;
  }

  /** The error of the tick that is shown. */
  get freshFault(): Fault | undefined {
    const fault = this.faultOf();
    return fault?.event.tick === this.now?.tick ? fault : undefined;
  }
}
