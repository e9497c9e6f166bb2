import { extname, resolve } from "node:path";
import { Probe } from "../../engine/probe.ts";
import { type Code, FAILURE } from "../../model/status.ts";
import { messageOf } from "../../model/text.ts";
import type { Tree } from "../../run/tree.ts";
import { atExit, listenTo, watchSignals } from "../workers/at-exit.ts";
import type { News } from "./keeper.ts";
import { LogFeed } from "./log-feed.ts";
import { planLog } from "./log-formats.ts";
import { checkCount, LogSeries } from "./log-series.ts";
import { LogThread } from "./log-thread.ts";
import { Repeats } from "./repeats.ts";
import { LONGEST_TAIL_MS, TAIL_MS, Tail } from "./tail.ts";

const TRIGGERS = ["error", "failure", "signal", "crash"] as const;

/** What makes a flight recorder write a file by itself. */
export type FlightTrigger = (typeof TRIGGERS)[number];

/** A file that a flight recorder has written. */
export interface FlightDump {
  readonly path: string;
  /** If swaps have split it: a file for each tree, in order. `path` is the one in which it was triggered. */
  readonly parts?: readonly string[];
  readonly trigger: FlightTrigger | "call";
  /** What happened, in words. */
  readonly cause: string;
}

/** What `recordFlight` takes. */
export interface FlightOptions {
  /** How much of the tree's time is kept: five minutes unless given. */
  readonly keepMs?: number;
  /** The memory for that, which wins: 32 MB unless given, from 1 MB to 1 GB. */
  readonly maxBytes?: number;
  /** How many files of the series are kept, those of earlier runs too: 20 unless given. */
  readonly keepFiles?: number;
  /** What writes a file besides `dump()`: all four unless given. */
  readonly on?: readonly FlightTrigger[];
  /** Hears of each file once it is whole, in place of the tree's `onReport`. */
  readonly onDump?: (dump: FlightDump) => void;
}

interface PendingDump extends Omit<FlightDump, "path"> {
  readonly resolve?: (path: string) => void;
  readonly reject?: (error: Error) => void;
}

const MB = 2 ** 20;
/** So much can wait on its way to the window, while a dump waits for the disk. */
const RING_BYTES = 8 * MB;
/** The window is cut into so many stretches, of which the oldest is dropped. */
const STRETCHES = 16;
/** Each holds on to its window until it is written. */
const MOST_PENDING = 8;

/** Throws what would keep a recorder from working. */
function settingsOf(path: string, options: FlightOptions): Required<Omit<FlightOptions, "onDump">> {
  const { keepMs = 300_000, maxBytes = 32 * MB, keepFiles = 20, on = TRIGGERS } = options;
  if (extname(path).toLowerCase() !== ".twlog") throw new Error(`A flight recorder writes .twlog files, not ${path}.`);
  if (!(keepMs > 0)) throw new RangeError(`keepMs is a number of milliseconds above 0, not ${keepMs}.`);
  if (!(maxBytes >= MB && maxBytes <= 1024 * MB)) {
    throw new RangeError(`maxBytes is from ${MB} to ${1024 * MB}, not ${maxBytes}.`);
  }
  checkCount("keepFiles", keepFiles);
  if (!Array.isArray(on) || !on.every((trigger) => TRIGGERS.includes(trigger))) {
    throw new TypeError(`"on" is a list of some of ${TRIGGERS.join(", ")}; not ${JSON.stringify(on)}.`);
  }
  new LogSeries(path).checkFolder();
  return { keepMs, maxBytes, keepFiles, on };
}

/** Keeps the last minutes of a tree in memory, and writes them when something goes wrong. It keeps no process alive. */
export class FlightRecorder {
  private readonly tree: Tree;
  private readonly probe: Probe;
  private readonly path: string;
  private readonly on: readonly FlightTrigger[];
  private readonly maxBytes: number;
  private readonly onDump: FlightOptions["onDump"];
  private readonly thread: LogThread;
  private readonly feed: LogFeed;
  private readonly cancels: (() => void)[] = [];
  private repeats = new Repeats();
  private readonly pending = new Map<number, PendingDump>();
  private count = 0;
  private tail: Tail | undefined;
  /** The first error of the tick or the halt that is under way. */
  private error: { readonly uid: number; readonly message: string } | undefined;
  private closed: Promise<void> | undefined;

  /** @internal */
  constructor(tree: Tree, path: string, options: FlightOptions) {
    const { keepMs, maxBytes, keepFiles, on } = settingsOf(path, options);
    const [plan, scopes] = planLog(resolve(path), tree.blueprint);
    this.tree = tree;
    this.probe = new Probe(tree);
    this.path = path;
    this.on = on;
    this.maxBytes = maxBytes;
    this.onDump = options.onDump;
    this.thread = new LogThread(plan, { kind: "dumps", keepMs, maxBytes, keep: keepFiles }, RING_BYTES, this.hear);
    this.feed = new LogFeed(tree, plan, scopes, this.thread, {
      fineTimes: false,
      cutting: {
        bytes: maxBytes / STRETCHES,
        ms: keepMs / STRETCHES,
        mostBytes: maxBytes / 4,
        beginsWithCut: true,
        onCut: (bytes) => this.tail?.count(bytes),
      },
      onFirstLoss: () => this.report(`The flight recorder of ${path} does not keep up, so events are being dropped.`),
      onError: (uid, message) => {
        this.error ??= { uid, message };
      },
      // They go by `uid`.
      onSwap: () => {
        this.repeats = new Repeats();
      },
      onRest: (status, time) => this.rest(status, time),
    });
    this.cancels.push(atExit(this.closeNow));
    if (on.includes("crash")) this.cancels.push(listenTo("uncaughtExceptionMonitor", this.crash));
    if (on.includes("signal")) this.cancels.push(watchSignals(this.signal));
  }

  /** Writes what it holds now, and gives the path of the file. Rejects if that could not be written. */
  dump(): Promise<string> {
    return new Promise((resolve, reject) => {
      const refusal =
        this.closed === undefined
          ? (this.thread.failure ?? (this.pending.size >= MOST_PENDING && `${MOST_PENDING} files are being written`))
          : "it is closed";
      if (refusal) throw new Error(`The flight recorder of ${this.path} cannot write a file: ${refusal}.`);
      this.thread.mark({
        kind: "end",
        id: this.begin({ trigger: "call", cause: "dump() was called", resolve, reject }),
      });
      this.thread.awaitNews(true);
    });
  }

  /** Stops recording, and resolves when the files that are under way are whole. It writes no new one. */
  close(): Promise<void> {
    this.closed ??= this.finish();
    return this.closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private rest(status: Code | undefined, time: number): void {
    const { error } = this;
    this.tail?.rest(time);
    this.error = undefined;
    if (error !== undefined && this.isNews("error", error.uid, time)) this.trigger("error", error.message, TAIL_MS);
    const failure = status === FAILURE ? this.probe.failedNode : undefined;
    if (failure !== undefined && this.isNews("failure", -failure.uid, time)) {
      const reason = this.tree.lastFailure?.reason;
      this.trigger("failure", `${failure.path} failed${reason === undefined ? "" : `: ${reason}`}`, TAIL_MS);
    }
  }

  private isNews(trigger: FlightTrigger, key: number, time: number): boolean {
    return this.on.includes(trigger) && this.repeats.isNews(key, time);
  }

  private readonly crash = (error: unknown): void => {
    if (this.isNews("crash", 0, this.tree.now)) {
      this.trigger("crash", `Nothing caught an error: ${messageOf(error)}`, LONGEST_TAIL_MS);
    }
  };

  private readonly signal = (signal: NodeJS.Signals, isFatal: boolean): void => {
    this.trigger("signal", `The process got ${signal}`, LONGEST_TAIL_MS);
    if (isFatal) this.closeNow();
  };

  /** What happens while a dump goes on is in that one. */
  private trigger(trigger: FlightTrigger, cause: string, leastMs: number): void {
    if (this.closed !== undefined) return;
    this.tail ??= new Tail(this.begin({ trigger, cause }), this.probe, this.maxBytes / 2, () => this.endTail());
    this.tail.extend(this.tree.now, leastMs);
  }

  private begin(dump: PendingDump): number {
    this.probe.flush();
    this.pending.set(++this.count, dump);
    this.thread.mark({ kind: "dump", id: this.count, time: this.feed.time });
    return this.count;
  }

  private endTail(): void {
    const { tail } = this;
    if (tail === undefined) return;
    this.tail = undefined;
    tail.cancel();
    this.thread.mark({ kind: "end", id: tail.id });
  }

  private stop(): void {
    this.feed.stop();
    this.endTail();
  }

  private async finish(): Promise<void> {
    this.stop();
    await this.thread.finish();
    this.settle();
  }

  private readonly closeNow = (): void => {
    this.closed ??= Promise.resolve();
    this.stop();
    this.thread.finishNow();
    this.settle();
  };

  private settle(): void {
    for (const cancel of this.cancels.splice(0)) cancel();
    for (const id of this.pending.keys()) this.hear({ kind: "dumped", id, problem: this.thread.failure });
  }

  private readonly hear = (news: News): void => {
    if (news.kind === "trouble") this.report(news.message);
    if (news.kind === "failure") {
      this.report(`The flight recorder of ${this.path} has stopped: ${news.message}.`);
      void this.close();
    }
    const dump = news.kind === "dumped" && this.pending.get(news.id);
    if (!dump) return;
    const { id, path, parts = [], problem } = news;
    this.pending.delete(id);
    if (this.tail?.id === id) this.endTail();
    this.thread.awaitNews([...this.pending.values()].some(({ resolve }) => resolve));
    if (path !== undefined && problem === undefined) this.announce(dump, path, parts);
    else this.apologize(dump, path, problem);
  };

  private apologize({ reject }: PendingDump, path: string | undefined, problem: string | undefined): void {
    const message = `The flight recorder could not write ${path === undefined ? this.path : `the end of ${path}`}: ${problem}.`;
    if (reject === undefined) this.report(message);
    else reject(new Error(message));
  }

  private announce({ trigger, cause, resolve }: PendingDump, path: string, parts: readonly string[]): void {
    resolve?.(path);
    try {
      if (this.onDump !== undefined) this.onDump({ path, trigger, cause, ...(parts.length > 1 && { parts }) });
      else if (resolve === undefined) this.report(`The flight recorder wrote ${parts.join(", ")}. ${cause}`);
    } catch (error) {
      this.report(`onDump threw: ${messageOf(error)}`);
    }
  }

  private report(message: string): void {
    this.probe.report({ kind: "log", message });
  }
}

/**
 * Keeps the last minutes of a tree in memory. On an error, a FAILURE, a signal, a crash or a call of `dump()`, it writes
 * them to the next file of `flight-1.twlog`, `flight-2.twlog` and so on for `flight.twlog`.
 */
export function recordFlight(tree: Tree, path: string, options: FlightOptions = {}): FlightRecorder {
  return new FlightRecorder(tree, path, options);
}

/** As {@link recordFlight} for one tree after another. What would keep that from working is thrown now. */
export function flightSeries(path: string, options: FlightOptions): (tree: Tree) => FlightRecorder {
  settingsOf(path, options);
  return (tree) => recordFlight(tree, path, options);
}
