import { Probe } from "../../engine/probe.ts";
import type { Code } from "../../model/status.ts";
import { acrossSwaps } from "../../observe/across-swaps.ts";
import { roundTime } from "../../observe/events.ts";
import { type Entry, isEvent, unpackEntry } from "../../observe/exact/entries.ts";
import { openingOf, watchExactly } from "../../observe/exact/watch-exactly.ts";
import type { ScopeTable } from "../../observe/scope-table.ts";
import { type EventSink, watchTree } from "../../observe/watch.ts";
import type { Tree } from "../../run/tree.ts";
import type { RingWriter } from "./byte-ring.ts";
import { WireWriter } from "./event-wire.ts";
import { type LogPlan, planLog } from "./log-formats.ts";
import type { LogThread } from "./log-thread.ts";

/** How often the events are cut, so that a recording can begin there. */
export interface Cutting {
  /** At the first rest after so many bytes, or after so much of the tree's time. */
  readonly bytes: number;
  readonly ms: number;
  /** After so many bytes even within a tick. */
  readonly mostBytes: number;
  /** The log's own opening is a cut too. */
  readonly beginsWithCut: boolean;
  readonly onCut?: (bytes: number) => void;
}

export interface FeedOptions {
  readonly fineTimes: boolean;
  readonly cutting?: Cutting;
  readonly onFirstLoss: () => void;
  readonly onSwap?: () => void;
  readonly onError?: (uid: number, message: string) => void;
  /** With `cutting`: the tree is at rest, after a tick with this status or after anything else. */
  readonly onRest?: (status: Code | undefined, treeTime: number) => void;
}

/** Hands all that a tree does to the thread of its log. After a swap that goes on with the new tree's plan. */
export class LogFeed {
  private readonly stopFeeding: () => void;
  private feed!: BlueprintFeed;
  private lostBefore = 0;

  constructor(tree: Tree, plan: LogPlan, scopes: ScopeTable, thread: LogThread, options: FeedOptions) {
    this.stopFeeding = acrossSwaps(tree, (swap) => {
      const [next, nextScopes] = swap === undefined ? [plan, scopes] : planLog(plan.path, tree.blueprint);
      if (swap !== undefined) {
        this.lostBefore = this.lost;
        thread.mark({ kind: "swap", plan: next, time: this.time });
        thread.ring.closeReserve();
        options.onSwap?.();
      }
      this.feed = new BlueprintFeed(tree, next, nextScopes, thread, options);
      return () => this.feed.stop();
    });
  }

  /** How many events were dropped because the thread did not keep up. */
  get lost(): number {
    return this.lostBefore + this.feed.lost;
  }

  /** The time since the recording began, or since the last swap. */
  get time(): number {
    return this.feed.time;
  }

  stop(): void {
    this.stopFeeding();
  }
}

/** Feeds a log while the tree has one blueprint. */
class BlueprintFeed implements EventSink<Entry> {
  readonly transitionsOnly: boolean;
  readonly isBare: boolean;
  readonly fineTimes: boolean;
  readonly isPrompt = true;
  lost = 0;
  private readonly tree: Tree;
  private readonly thread: LogThread;
  private readonly ring: RingWriter;
  private readonly scopes: ScopeTable;
  private readonly options: FeedOptions;
  private readonly stops: (() => void)[] = [];
  private wire: WireWriter;
  /** While events are being dropped: how many, and the last for each node and entry, with which the log catches up. */
  private gap: { count: number; readonly first: Entry; readonly latest: Map<number | string, Entry> } | undefined;
  /** Collects the log's opening, if that is a cut. */
  private opening: Entry[] | undefined;
  private origin = 0;
  /** The time of the last entry. No later one has an earlier time, so a cut has this one. */
  private lastTime = 0;
  private cutPosition: number;
  private bytesToCut = Infinity;
  private timeToCut = Infinity;

  constructor(tree: Tree, { format }: LogPlan, scopes: ScopeTable, thread: LogThread, options: FeedOptions) {
    const { ring } = thread;
    const { cutting, fineTimes } = options;
    this.transitionsOnly = this.isBare = format === "btlog" || format === "sqlite";
    this.fineTimes = fineTimes;
    this.tree = tree;
    this.thread = thread;
    this.ring = ring;
    this.scopes = scopes;
    this.options = options;
    this.wire = new WireWriter(ring, scopes);
    this.cutPosition = ring.position;
    this.opening = cutting?.beginsWithCut ? [] : undefined;
    this.stops.push(
      format !== "twlog"
        ? watchTree(tree, () => this)
        : watchExactly(tree, (origin) => {
            this.origin = origin;
            return this;
          }),
    );
    if (cutting !== undefined) this.startCutting(cutting);
  }

  /** The time in the recording. */
  get time(): number {
    return roundTime(this.tree.now - this.origin);
  }

  steps(steps: Int32Array, start: number, end: number, tick: number, time: number): void {
    this.lastTime = time;
    if (this.gap === undefined && this.ring.hasRoom()) this.wire.steps(steps, start, end, tick, time);
    else this.logEach(steps.subarray(start, end), tick, time);
  }

  repeat(step: number, detail: unknown, tick: number, time: number): boolean {
    this.lastTime = time;
    return this.gap === undefined && this.ring.hasRoom() && this.wire.repeat(step, detail, tick, time);
  }

  event(entry: Entry, step?: number, detail?: unknown): void {
    this.lastTime = entry.time;
    if (this.opening !== undefined) this.opening.push(entry);
    else this.log(entry, step, detail);
    if (entry.type === "error") this.options.onError?.(entry.uid, entry.message);
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
    this.ring.openReserve();
    if (this.gap !== undefined) this.catchUp();
  }

  private get bytesSinceCut(): number {
    return (this.ring.position - this.cutPosition) | 0;
  }

  private startCutting(cutting: Cutting): void {
    const { opening } = this;
    const probe = new Probe(this.tree);
    this.opening = undefined;
    this.bytesToCut = cutting.bytes;
    if (opening !== undefined) this.markCut(cutting, opening);
    const stop = probe.follow(() => ({
      read: () => {
        if (this.bytesSinceCut < this.bytesToCut + cutting.mostBytes) return;
        this.cut(cutting);
        // No replay can begin within a tick, so another cut follows as soon as that is over.
        this.timeToCut = -Infinity;
      },
      rest: ({ time }, status) => {
        if (this.bytesSinceCut >= this.bytesToCut || time >= this.timeToCut) {
          this.bytesToCut = this.timeToCut = Infinity;
          // What an observer has just written must come before the cut, which has its value.
          probe.flush();
          this.bytesToCut = cutting.bytes;
          this.cut(cutting);
        }
        this.options.onRest?.(status, time);
      },
    }));
    this.stops.unshift(stop);
  }

  private cut(cutting: Cutting): void {
    if (this.gap === undefined) this.markCut(cutting, openingOf(this.tree, this.origin, this.lastTime));
  }

  private markCut({ bytes, ms, onCut }: Cutting, entries: readonly Entry[]): void {
    const { thread, scopes, bytesSinceCut, lastTime: time } = this;
    const last = entries.at(-1);
    const setup = last?.type === "setup" ? last : undefined;
    // That time is a little in the past.
    const startedAt = Math.round(Date.now() - (setup?.setup.clock === "system" ? this.time - time : 0));
    const dated = setup ? entries.with(-1, { ...setup, setup: { ...setup.setup, wall: startedAt } }) : entries;
    const opening = dated.map((entry) => JSON.stringify(scopes.shortenIn(entry)));
    const size = opening.reduce((sum, { length }) => sum + length, 0);
    thread.mark({ kind: "cut", time, startedAt, opening, size, isExact: setup !== undefined });
    this.wire = new WireWriter(this.ring, scopes);
    this.cutPosition = this.ring.position;
    // However much the blackboards hold, cuts cost no more than the events between them.
    this.bytesToCut = Math.max(bytes, size);
    this.timeToCut = this.origin + time + ms;
    onCut?.(bytesSinceCut);
  }

  private logEach(steps: Int32Array, tick: number, time: number): void {
    for (const step of steps) this.log(unpackEntry(step, tick, time));
  }

  private log(entry: Entry, step?: number, detail?: unknown): void {
    if (this.gap !== undefined && this.ring.isMostlyEmpty) this.catchUp();
    if (this.gap !== undefined || !this.write(entry, step, detail)) this.drop(entry);
  }

  private write(entry: Entry, step?: number, detail?: unknown): boolean {
    if (!this.ring.hasRoom()) return false;
    return step === undefined ? this.wire.event(entry) : this.wire.note(entry, step, detail);
  }

  private drop(entry: Entry): void {
    this.gap ??= { count: 0, first: entry, latest: new Map() };
    if (!isEvent(entry)) return;
    const { gap } = this;
    const subject =
      entry.type === "transition" ? entry.uid : entry.type === "write" ? `${entry.scope}\0${entry.key}` : entry.type;
    gap.count++;
    gap.latest.delete(subject);
    gap.latest.set(subject, entry);
    if (this.lost++ === 0) this.options.onFirstLoss();
  }

  private catchUp(): void {
    const { count, first, latest } = this.gap as NonNullable<typeof this.gap>;
    const [{ tick, time } = first] = latest.values();
    this.gap = undefined;
    this.write({ type: "loss", tick, time, count });
    for (const entry of latest.values()) if (this.write(entry)) this.lost--;
  }
}
