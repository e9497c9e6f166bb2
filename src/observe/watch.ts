import { ERROR, type Excuser, type Journal, type JournalReader, Probe, TIME, WRITE } from "../engine/probe.ts";
import { type Code, changeOf, subjectOf } from "../model/status.ts";
import { viewEntry } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";
import {
  cutShort,
  roundTime,
  type TransitionEvent,
  type TreeEvent,
  unpackEvent,
  withDetail,
  writeEvent,
} from "./events.ts";

/** What `watchEvents` takes. */
export interface WatchOptions {
  /** Leaves out writes, errors and the ends of ticks. */
  readonly transitionsOnly?: boolean;
  /** Each event has a time of its own, and not that of its tick. That costs a reading of the clock for each. */
  readonly fineTimes?: boolean;
}

/** Takes what a tree does. Most of that comes as steps, which cost no object. */
export interface EventSink extends WatchOptions {
  /** It has no use for causes and reasons, so every transition comes as a step. */
  readonly isBare?: boolean;
  readonly isPrompt?: boolean;
  steps(steps: Int32Array, start: number, end: number, tick: number, time: number): void;
  /** Takes an entry of the journal without an event, if it can. */
  repeat?(step: number, detail: unknown, tick: number, time: number): boolean;
  /** With the entry that it was made of, if there is one. */
  event(event: TreeEvent, step?: number, detail?: unknown): void;
}

/** How a tree stands now, as the events that would take a new tree there. */
function presentState(tree: Tree): TreeEvent[] {
  const tick = tree.ticks;
  const time = 0;
  const events: TreeEvent[] = [];
  for (const node of tree.blueprint.nodes) {
    const to = tree.status(node);
    if (to !== "IDLE") events.push({ type: "transition", tick, time, uid: node.uid, from: "IDLE", to });
  }
  return events.concat(tree.entries().map((entry) => writeEvent(entry, tick, time)));
}

/** Reads the journal for a sink. */
class EventReader implements JournalReader {
  readonly needsWrites: boolean;
  readonly needsFineTimes: boolean;
  readonly isPrompt: boolean;
  private readonly sink: EventSink;
  private readonly origin: number;
  private treeTime = Number.NaN;
  private time = 0;
  private readonly single = new Int32Array(1);

  constructor(sink: EventSink, origin: number) {
    this.needsWrites = !sink.transitionsOnly;
    this.needsFineTimes = sink.fineTimes === true;
    this.isPrompt = sink.isPrompt === true;
    this.sink = sink;
    this.origin = origin;
  }

  read(journal: Journal, start: number, end: number): void {
    const { codes } = journal;
    if (journal.time !== this.treeTime) this.advance(journal.time);
    for (let at = start; at < end; at++) {
      const first = at;
      while (at < end && codes[at] >= 0) at++;
      if (at > first) this.sink.steps(codes, first, at, journal.tick, this.time);
      if (at < end) this.readDetailed(journal, ~codes[at], journal.details[at]);
    }
  }

  rest(journal: Journal, status: Code | undefined): void {
    if (status === undefined || this.needsWrites === false) return;
    const time = this.needsFineTimes ? journal.tree.now() : journal.time;
    if (time !== this.treeTime) this.advance(time);
    this.tell(status, journal.tick);
  }

  private readDetailed({ tree, tick }: Journal, step: number, detail: unknown): void {
    const { sink, time } = this;
    const change = changeOf(step);
    if (change === TIME && this.needsFineTimes) this.advance(detail as number);
    else if (change === ERROR && this.needsWrites)
      sink.event({ type: "error", tick, time, uid: subjectOf(step), message: cutShort((detail as Error).message) });
    else if (change < WRITE && sink.isBare) this.tell(step, tick);
    else if ((change < WRITE || (change === WRITE && this.needsWrites)) && !sink.repeat?.(step, detail, tick, time)) {
      const event =
        change === WRITE
          ? writeEvent(viewEntry(tree, subjectOf(step), detail), tick, time)
          : withDetail(unpackEvent(step, tick, time) as TransitionEvent, detail as string);
      sink.event(event, step, detail);
    }
  }

  private advance(treeTime: number): void {
    this.treeTime = treeTime;
    this.time = Math.max(this.time, roundTime(treeTime - this.origin));
  }

  private tell(step: number, tick: number): void {
    this.single[0] = step;
    this.sink.steps(this.single, 0, 1, tick, this.time);
  }
}

/** Tells a sink how the tree stands, and from then on all that it does. Returns the function that stops it. */
export function watchTree(tree: Tree, makeSink: (excuser: Excuser) => EventSink): () => void {
  return new Probe(tree).follow((excuser) => {
    const sink = makeSink(excuser);
    for (const event of presentState(tree)) if (!sink.transitionsOnly || event.type === "transition") sink.event(event);
    return new EventReader(sink, tree.now);
  });
}

/** Tells `listener` how the tree stands, and from then on all that it does. Returns the function that stops it. */
export function watchEvents(
  tree: Tree,
  listener: (event: TreeEvent) => void,
  { transitionsOnly, fineTimes = true }: WatchOptions = {},
): () => void {
  return watchTree(tree, (excuser) => ({
    transitionsOnly,
    fineTimes,
    steps(steps, start, end, tick, time) {
      for (let at = start; at < end; at++) excuser.tell(listener, unpackEvent(steps[at], tick, time));
    },
    event: (event) => excuser.tell(listener, event),
  }));
}
