import { once } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import { startWorker } from "../workers/start-worker.ts";
import { createRing, RingWriter } from "./byte-ring.ts";
import type { DumpsPlan } from "./dumps.ts";
import type { Mark, News } from "./keeper.ts";
import type { LogPlan } from "./log-formats.ts";
import type { PartsPlan } from "./parts.ts";

/** One log for a worker to write. It closes `port` when it has done. */
export interface LogJob {
  readonly plan: LogPlan;
  readonly keeping: PartsPlan | DumpsPlan;
  readonly flags: Int32Array;
  readonly port: MessagePort;
}

/** A worker, and the ring from which it takes the events of each of its jobs. */
interface Writer {
  readonly worker: Worker;
  readonly ring: RingWriter;
  readonly bufferBytes: number;
}

/** It is sent before the bytes that follow it are written, so the worker never passes it unseen. */
export interface PlacedMark {
  readonly mark: Mark;
  readonly position: number;
}

// The indexes of `flags`.
export const CLOSING = 0;
export const PROGRESS = 1;
export const DONE = 2;
/** Since when the worker has been waiting for the disk, as a `stamp`; or 0 once a write has been quick. */
export const WRITING_SINCE = 3;

/** A write that takes longer is the disk's fault. */
const SLOW_WRITE_MS = 20;

/** The time in milliseconds, alike in all threads. It is never 0, and wraps. */
export const stamp = (): number => (process.uptime() * 1000) | 1;
export const isLongAgo = (since: number): boolean => ((stamp() - since) | 0) > SLOW_WRITE_MS;

/** A worker that gives no sign for so long is not waited for. */
const PATIENCE_MS = 20_000;

/** The last writer that finished. The next log then needs no new thread, and finds its code compiled. */
let spare: Writer | undefined;

function takeWriter(bufferBytes: number): Writer {
  const writer = spare;
  spare = undefined;
  if (writer?.bufferBytes === bufferBytes) return writer;
  void writer?.worker.terminate();
  const memory = createRing(bufferBytes);
  const worker = startWorker("#log-worker", memory);
  worker.unref();
  return { worker, ring: new RingWriter(memory), bufferBytes };
}

/** The tree's end of the thread that writes a log. It needs no turn of the event loop. */
export class LogThread {
  readonly ring: RingWriter;
  /** Why the log is not whole, once the worker has given up. */
  failure: string | undefined;
  private readonly flags = new Int32Array(new SharedArrayBuffer(16));
  private readonly port: MessagePort;
  private readonly writer: Writer;
  private readonly done: Promise<unknown>;
  private readonly onNews: (news: News) => void;

  constructor(plan: LogPlan, keeping: LogJob["keeping"], bufferBytes: number, onNews: (news: News) => void) {
    const { port1, port2 } = new MessageChannel();
    this.writer = takeWriter(bufferBytes);
    this.ring = this.writer.ring;
    this.ring.begin((isFarBehind) => {
      Atomics.notify(this.flags, CLOSING);
      if (isFarBehind) this.keepPace();
    });
    this.port = port1;
    this.onNews = onNews;
    this.writer.worker
      .on("error", this.crashed)
      .postMessage({ plan, keeping, flags: this.flags, port: port2 } satisfies LogJob, [port2]);
    this.done = once(port1, "close");
    port1.on("message", (news) => this.hear(news)).unref();
  }

  /** Returns once the worker has written the header, or has failed to. */
  awaitStart(): void {
    this.awaitProgress(0);
    this.checkMail();
  }

  /** Puts a mark after the records so far. */
  mark(mark: Mark): void {
    this.port.postMessage({ mark, position: this.ring.position } satisfies PlacedMark);
    if (mark.kind !== "cut") Atomics.notify(this.flags, CLOSING);
  }

  /** Whether the process stays alive for the worker's news. */
  awaitNews(isAwaited: boolean): void {
    if (isAwaited || Atomics.load(this.flags, CLOSING) > 0) this.port.ref();
    else this.port.unref();
  }

  /** Takes the worker's messages now, in case the event loop gets no turn. */
  checkMail(): void {
    for (let mail = receiveMessageOnPort(this.port); mail; mail = receiveMessageOnPort(this.port))
      this.hear(mail.message);
  }

  /** Resolves when all is written. */
  async finish(): Promise<void> {
    this.askToClose();
    this.port.ref();
    await this.done;
    if (Atomics.load(this.flags, DONE) === 0) this.failure ??= "its thread has stopped";
    if (this.failure !== undefined || spare !== undefined) await this.writer.worker.terminate();
    else spare = this.writer;
    this.writer.worker.off("error", this.crashed);
  }

  /** Blocks until all is written, for a process that is exiting. */
  finishNow(): void {
    this.askToClose();
    for (let seen = 0; this.awaitProgress(seen); ) {
      seen = Atomics.load(this.flags, PROGRESS);
      if (Atomics.load(this.flags, DONE) > 0) break;
    }
    this.checkMail();
  }

  /** A tree that ticks flat out outruns the making of text. It waits for that, but not for a slow disk. */
  private keepPace(): void {
    const { flags } = this;
    const seen = Atomics.load(flags, PROGRESS);
    for (let waited = 0; waited < PATIENCE_MS; waited += SLOW_WRITE_MS) {
      const since = Atomics.load(flags, WRITING_SINCE);
      if (this.failure !== undefined || Atomics.load(flags, DONE) > 0 || (since !== 0 && isLongAgo(since))) return;
      if (Atomics.wait(flags, PROGRESS, seen, SLOW_WRITE_MS) !== "timed-out") return;
    }
    this.failure = "its thread has stopped";
  }

  private askToClose(): void {
    Atomics.store(this.flags, CLOSING, 1);
    Atomics.notify(this.flags, CLOSING);
  }

  private awaitProgress(seen: number): boolean {
    if (Atomics.wait(this.flags, PROGRESS, seen, PATIENCE_MS) !== "timed-out") return true;
    this.failure ??= "the disk does not answer";
    return false;
  }

  private readonly crashed = (error: unknown): void => this.hear({ kind: "failure", message: messageOf(error) });

  private hear(news: News): void {
    if (news.kind === "failure") this.failure ??= news.message;
    this.onNews(news);
  }
}
