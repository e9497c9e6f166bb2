import { closeSync, openSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { build } from "../../compile/build.ts";
import { Probe } from "../../engine/probe.ts";
import { AlwaysSuccess } from "../../nodes/always.ts";
import type { Tree } from "../../run/tree.ts";
import { systemReason } from "../files/read-text.ts";
import { atExit } from "../workers/at-exit.ts";
import type { News } from "./keeper.ts";
import { LogFeed } from "./log-feed.ts";
import { planLog } from "./log-formats.ts";
import { checkCount, LogSeries, type NewFile } from "./log-series.ts";
import { LogThread } from "./log-thread.ts";

/** What `recordToFile` takes. */
export interface RecordOptions {
  /** Replaces a file that is there. Without it, that is an error. */
  readonly overwrite?: boolean;
  /** How much may wait for the disk before events are dropped: 64 MB unless given, from 1 MB to 1 GB. */
  readonly bufferBytes?: number;
  /** Each event has a time of its own, and not that of its tick. A `.json` trace has that unless told otherwise. */
  readonly fineTimes?: boolean;
  /** A `.twlog` of this size goes on in a new part: `trip.twlog` gives `trip-1.twlog`, `trip-2.twlog` and so on. */
  readonly partBytes?: number;
  /** Deletes all but so many of the latest parts, those of earlier runs too. */
  readonly keepFiles?: number;
}

const MB = 2 ** 20;
/** A part ends at the first cut after it is full. */
const CUTS_IN_A_PART = 16;

function create(path: string, { overwrite, partBytes }: RecordOptions): NewFile {
  try {
    return partBytes === undefined
      ? { path, file: openSync(path, overwrite ? "w" : "wx") }
      : new LogSeries(path).create();
  } catch (cause) {
    const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
    const problem = exists
      ? "it exists. Choose another name, or give the option overwrite (--overwrite)"
      : systemReason(cause);
    throw new Error(`Cannot record to ${path}: ${problem}.`, { cause });
  }
}

function checkOptions(path: string, { bufferBytes = MB, partBytes, keepFiles }: RecordOptions): void {
  if (!(bufferBytes >= MB && bufferBytes <= 1024 * MB)) {
    throw new RangeError(`bufferBytes is from ${MB} to ${1024 * MB}, not ${bufferBytes}.`);
  }
  checkCount("keepFiles", keepFiles ?? Infinity);
  if (partBytes === undefined) {
    if (keepFiles !== undefined) throw new TypeError("keepFiles needs partBytes.");
  } else if (!(partBytes > 0)) throw new RangeError(`partBytes is a number above 0, not ${partBytes}.`);
  else if (partBytes < Infinity && extname(path).toLowerCase() !== ".twlog") {
    throw new Error(`Only a .twlog can go on in parts, and not ${path}.`);
  }
}

/**
 * Makes the function that records one tree after another, each to the next file of a series. What would keep that from
 * working is thrown now, and not at the first tree.
 */
export function logSeries(
  path: string,
  { partBytes = Infinity, keepFiles }: RecordOptions = {},
): (tree: Tree) => FileLogger {
  const options = { partBytes, keepFiles };
  checkOptions(path, options);
  planLog(path, build(AlwaysSuccess()));
  new LogSeries(path).checkFolder();
  return (tree) => recordToFile(tree, path, options);
}

/** A tree that is being recorded to a file. It does not keep the process alive, and is closed when that exits. */
export class FileLogger {
  private readonly tree: Tree;
  private readonly thread: LogThread;
  private readonly feed: LogFeed;
  private readonly cancelAtExit: () => void;
  private lastPath: string;
  private closed: Promise<void> | undefined;

  /** @internal */
  constructor(tree: Tree, path: string, options: RecordOptions) {
    const { bufferBytes = 64 * MB, fineTimes, partBytes = Infinity, keepFiles: keep = Infinity } = options;
    checkOptions(path, options);
    const [plan, scopes] = planLog(resolve(path), tree.blueprint);
    const first = create(path, options);
    const file = plan.format === "sqlite" ? void closeSync(first.file) : first.file;
    this.tree = tree;
    this.lastPath = first.path;
    const parts = { kind: "parts", path: resolve(first.path), file, partBytes, keep } as const;
    this.thread = new LogThread(plan, parts, bufferBytes, (news) => this.hear(news));
    this.thread.awaitStart();
    if (this.thread.failure !== undefined) {
      void this.thread.finish();
      throw new Error(`Cannot record to ${first.path}: ${this.thread.failure}.`);
    }
    const bytes = Math.min(partBytes / CUTS_IN_A_PART, 64 * MB);
    this.feed = new LogFeed(tree, plan, scopes, this.thread, {
      fineTimes: fineTimes ?? plan.format === "trace",
      cutting: partBytes < Infinity ? { bytes, ms: Infinity, mostBytes: Infinity, beginsWithCut: false } : undefined,
      onFirstLoss: () => {
        this.thread.checkMail();
        this.report(`The disk does not keep up with ${this.path}, so events are being dropped.`);
      },
    });
    this.cancelAtExit = atExit(this.closeAtExit);
  }

  /** The file, or the latest of its parts. */
  get path(): string {
    return this.lastPath;
  }

  /** How many events were dropped because the disk did not keep up. */
  get lost(): number {
    return this.feed.lost;
  }

  /** Stops recording, and resolves when all is written. Rejects if the end of the log could not be. */
  close(): Promise<void> {
    this.closed ??= this.finish();
    return this.closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private hear(news: News): void {
    if (news.kind === "part") this.lastPath = join(dirname(this.lastPath), basename(news.path));
    if (news.kind === "trouble") this.report(news.message);
    if (news.kind === "stall")
      this.report(`Cannot write ${this.path}: ${news.message}. Events wait in memory meanwhile.`);
  }

  private async finish(): Promise<void> {
    this.feed.stop();
    await this.thread.finish();
    this.cancelAtExit();
    const problem = this.settle();
    if (problem !== undefined) throw new Error(problem);
  }

  private readonly closeAtExit = (): void => {
    if (this.closed === undefined) this.feed.stop();
    this.thread.finishNow();
    const problem = this.settle();
    if (problem !== undefined) this.report(problem);
  };

  /** Reports what was dropped, and returns what kept the rest from being written. */
  private settle(): string | undefined {
    const { path, lost, thread } = this;
    if (lost > 0) this.report(`${path} lacks ${lost} events, which the disk did not take in time.`);
    return thread.failure && `The end of ${path} could not be written: ${thread.failure}.`;
  }

  private report(message: string): void {
    new Probe(this.tree).report({ kind: "log", message });
  }
}

/**
 * Records a tree in the format that the extension names: `.twlog`, `.btlog`, `.db3`, `.json` (a Chrome trace) or
 * `.jsonl`. Another thread does the writing, so no disk can stall a tick.
 */
export function recordToFile(tree: Tree, path: string, options: RecordOptions = {}): FileLogger {
  return new FileLogger(tree, path, options);
}
