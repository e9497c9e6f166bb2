import { closeSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { Probe } from "../../engine/probe.ts";
import { type TreeEvent, unpackEvent } from "../../observe/events.ts";
import { watchTree } from "../../observe/watch.ts";
import type { Tree } from "../../run/tree.ts";
import { systemReason } from "../files/read-text.ts";
import { atExit } from "../workers/at-exit.ts";
import { WireWriter } from "./event-wire.ts";
import { planLog } from "./log-formats.ts";
import { LogThread } from "./log-thread.ts";

/** What `recordToFile` takes. */
export interface RecordOptions {
  /** Replaces a file that is there. Without it, that is an error. */
  readonly overwrite?: boolean;
  /** How much may wait for the disk before events are dropped: 64 MB unless given, from 1 MB to 1 GB. */
  readonly bufferBytes?: number;
  /** Each event has a time of its own, and not that of its tick. A `.json` trace has that unless told otherwise. */
  readonly fineTimes?: boolean;
}

const MB = 2 ** 20;

function create(path: string, overwrite: boolean): number {
  try {
    return openSync(path, overwrite ? "w" : "wx");
  } catch (cause) {
    const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
    const problem = exists
      ? "it exists. Choose another name, or give the option overwrite (--overwrite)"
      : systemReason(cause);
    throw new Error(`Cannot record to ${path}: ${problem}.`, { cause });
  }
}

/** A tree that is being recorded to a file. It does not keep the process alive, and is closed when that exits. */
export class FileLogger {
  readonly path: string;
  /** How many events were dropped because the disk did not keep up. */
  lost = 0;
  private readonly tree: Tree;
  private readonly wire: WireWriter;
  private readonly thread: LogThread;
  private readonly cancelAtExit: () => void;
  private readonly stopWatching: () => void;
  /** While events are being dropped: how many, and the last for each node and entry, with which the log catches up. */
  private gap: { count: number; readonly latest: Map<number | string, TreeEvent> } | undefined;
  private closed: Promise<void> | undefined;

  /** @internal */
  constructor(tree: Tree, path: string, { overwrite = false, bufferBytes = 64 * MB, fineTimes }: RecordOptions) {
    if (!(bufferBytes >= MB && bufferBytes <= 1024 * MB)) {
      throw new RangeError(`bufferBytes is from ${MB} to ${1024 * MB}, not ${bufferBytes}.`);
    }
    this.path = path;
    this.tree = tree;
    const [plan, scopes] = planLog(resolve(path), tree.blueprint);
    const file = create(path, overwrite);
    if (plan.format === "sqlite") closeSync(file);
    this.thread = new LogThread(plan, plan.format === "sqlite" ? undefined : file, bufferBytes, (reason) =>
      this.report(`Cannot write ${path}: ${reason}. Events wait in memory meanwhile.`),
    );
    if (this.thread.failure !== undefined) {
      void this.thread.finish();
      throw new Error(`Cannot record to ${path}: ${this.thread.failure}.`);
    }
    const { ring } = this.thread;
    const wire = new WireWriter(ring, scopes);
    const isBare = plan.format === "btlog" || plan.format === "sqlite";
    this.wire = wire;
    this.stopWatching = watchTree(tree, () => ({
      transitionsOnly: isBare,
      isBare,
      fineTimes: fineTimes ?? plan.format === "trace",
      isPrompt: true,
      steps: (steps, start, end, tick, time) => {
        if (this.gap === undefined && ring.hasRoom()) wire.steps(steps, start, end, tick, time);
        else for (let at = start; at < end; at++) this.log(unpackEvent(steps[at], tick, time));
      },
      repeat: (step, detail, tick, time) =>
        this.gap === undefined && ring.hasRoom() && wire.repeat(step, detail, tick, time),
      event: (event, step, detail) => this.log(event, step, detail),
    }));
    this.cancelAtExit = atExit(this.closeAtExit);
  }

  /** Stops recording, and resolves when all is written. Rejects if the end of the log could not be. */
  close(): Promise<void> {
    this.closed ??= this.finish();
    return this.closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private log(event: TreeEvent, step?: number, detail?: unknown): void {
    if (this.gap !== undefined && this.thread.ring.isMostlyEmpty) this.catchUp();
    if (this.gap !== undefined || !this.write(event, step, detail)) this.drop(event);
  }

  private write(event: TreeEvent, step?: number, detail?: unknown): boolean {
    if (!this.thread.ring.hasRoom()) return false;
    return step === undefined ? this.wire.event(event) : this.wire.note(event, step, detail);
  }

  private drop(event: TreeEvent): void {
    if (this.lost++ === 0) {
      this.thread.checkMail();
      this.report(`The disk does not keep up with ${this.path}, so events are being dropped.`);
    }
    this.gap ??= { count: 0, latest: new Map() };
    this.gap.count++;
    const subject =
      event.type === "transition" ? event.uid : event.type === "write" ? `${event.scope}\0${event.key}` : 0;
    this.gap.latest.delete(subject);
    this.gap.latest.set(subject, event);
  }

  private catchUp(): void {
    const { count, latest } = this.gap as NonNullable<typeof this.gap>;
    const [{ tick, time }] = latest.values();
    this.gap = undefined;
    this.write({ type: "loss", tick, time, count });
    for (const event of latest.values()) if (this.write(event)) this.lost--;
  }

  private stop(): void {
    const { ring } = this.thread;
    this.stopWatching();
    ring.openReserve();
    if (this.gap !== undefined) this.catchUp();
  }

  private async finish(): Promise<void> {
    this.stop();
    await this.thread.finish();
    this.cancelAtExit();
    const problem = this.settle();
    if (problem !== undefined) throw new Error(problem);
  }

  private readonly closeAtExit = (): void => {
    if (this.closed === undefined) this.stop();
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
