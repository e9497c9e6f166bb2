import type { Swap, TreeNode } from "../define/tree-node.ts";
import { type Batch, type BatchReader, ERROR, type Excuser, Probe, TIME, WRITE } from "../engine/probe.ts";
import { type Code, changeOf, IDLE, RUNNING, stepOf, subjectOf } from "../model/status.ts";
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
  /** After `tree.swap`. From then on, a `uid` is one of the new blueprint. */
  readonly onSwap?: (swap: Swap) => void;
}

/** Takes what a tree does. Most of that comes as steps, which cost no object. */
export interface EventSink<Told = TreeEvent> extends WatchOptions {
  /** It has no use for causes and reasons, so every transition comes as a step. */
  readonly isBare?: boolean;
  readonly isPrompt?: boolean;
  steps(steps: Int32Array, start: number, end: number, tick: number, time: number): void;
  /** Takes an entry of the journal without an event, if it can. */
  repeat?(step: number, detail: unknown, tick: number, time: number): boolean;
  /** With the entry that it was made of, if there is one. */
  event(event: Told, step?: number, detail?: unknown): void;
}

/** The transitions that would take a new tree's nodes to where these stand. */
export function presentStatuses(tree: Tree, time: number): TransitionEvent[] {
  return tree.blueprint.nodes.flatMap((node) => {
    const to = tree.status(node);
    return to === "IDLE" ? [] : { type: "transition", tick: tree.ticks, time, uid: node.uid, from: "IDLE", to };
  });
}

/** Reads the journal for a sink. */
export class EventReader<Source extends Batch, Told = never> implements BatchReader<Source> {
  readonly needsWrites: boolean;
  readonly needsFineTimes: boolean;
  readonly isPrompt: boolean;
  protected readonly sink: EventSink<TreeEvent | Told>;
  protected readonly origin: number;
  private treeTime = Number.NaN;
  protected time = 0;
  private readonly single = new Int32Array(1);

  constructor(sink: EventSink<TreeEvent | Told>, origin: number) {
    this.needsWrites = !sink.transitionsOnly;
    this.needsFineTimes = sink.fineTimes === true;
    this.isPrompt = sink.isPrompt === true;
    this.sink = sink;
    this.origin = origin;
  }

  read(journal: Source, start: number, end: number): void {
    if (journal.time !== this.treeTime) this.advance(journal.time);
    if (journal.hasDetails === true) this.readMixed(journal, start, end);
    else if (start < end) this.sink.steps(journal.codes, start, end, journal.tick, this.time);
  }

  private readMixed(journal: Source, start: number, end: number): void {
    const { codes } = journal;
    for (let at = start; at < end; at++) {
      const first = at;
      while (at < end && codes[at] >= 0) at++;
      if (at > first) this.sink.steps(codes, first, at, journal.tick, this.time);
      if (at < end) this.readDetailed(journal, ~codes[at], journal.details[at]);
    }
  }

  rest(journal: Source, status: Code | undefined): void {
    if (status === undefined || this.needsWrites === false) return;
    const time = this.needsFineTimes ? journal.tree.now() : journal.time;
    if (time !== this.treeTime) this.advance(time);
    this.tell(status, journal.tick);
  }

  afterSwap(journal: Source, swap: Swap, started: readonly TreeNode[]): void {
    this.sink.onSwap?.(swap);
    this.advance(journal.time);
    for (const { uid } of started) this.tell(stepOf(uid, IDLE, RUNNING), journal.tick);
  }

  protected readDetailed({ tree, tick }: Source, step: number, detail: unknown): void {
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
    for (const event of presentStatuses(tree, 0)) sink.event(event);
    for (const entry of sink.transitionsOnly ? [] : tree.entries()) sink.event(writeEvent(entry, tree.ticks, 0));
    return new EventReader(sink, tree.now);
  });
}

/** Tells `listener` how the tree stands, and from then on all that it does. Returns the function that stops it. */
export function watchEvents(
  tree: Tree,
  listener: (event: TreeEvent) => void,
  { transitionsOnly, fineTimes = true, onSwap }: WatchOptions = {},
): () => void {
  return watchTree(tree, (excuser) => ({
    transitionsOnly,
    fineTimes,
    onSwap: onSwap && ((swap) => excuser.tell(onSwap, swap)),
    steps(steps, start, end, tick, time) {
      for (let at = start; at < end; at++) excuser.tell(listener, unpackEvent(steps[at], tick, time));
    },
    event: (event) => excuser.tell(listener, event),
  }));
}
