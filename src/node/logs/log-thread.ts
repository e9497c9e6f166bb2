import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import type { Outline } from "../../observe/outline.ts";
import { startWorker } from "../workers/start-worker.ts";
import { createRing, RingWriter } from "./byte-ring.ts";

/** An open file and its first bytes, or a database to make. */
export type LogTarget =
  | { readonly file: number; readonly header: Uint8Array }
  | { readonly path: string; readonly outline: Outline; readonly startedAt: number };

export interface LogWorkerData {
  readonly target: LogTarget;
  readonly memory: SharedArrayBuffer;
  readonly flags: Int32Array;
  readonly port: MessagePort;
}

/** A write has failed. Unless that is final, the worker goes on trying. */
interface Trouble {
  readonly isFinal: boolean;
  readonly message: string;
}

// The indexes of `flags`.
export const CLOSING = 0;
export const PROGRESS = 1;
export const DONE = 2;

/** A worker that gives no sign for so long is not waited for. */
const PATIENCE_MS = 20_000;

/** The tree's end of the thread that writes a log. It needs no turn of the event loop. */
export class LogThread {
  readonly ring: RingWriter;
  /** Why the log is not whole, once the worker has given up. */
  failure: string | undefined;
  private readonly flags = new Int32Array(new SharedArrayBuffer(12));
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private readonly exited: Promise<unknown>;
  private readonly onTrouble: (message: string) => void;

  /** Returns once the worker has written the header, or has failed to. */
  constructor(target: LogTarget, bufferBytes: number, onTrouble: (message: string) => void) {
    const memory = createRing(bufferBytes);
    const { port1, port2 } = new MessageChannel();
    this.ring = new RingWriter(memory);
    this.port = port1;
    this.onTrouble = onTrouble;
    const data: LogWorkerData = { target, memory, flags: this.flags, port: port2 };
    this.worker = startWorker("#log-worker", data, [port2]);
    this.worker.on("error", (error) => this.hear({ isFinal: true, message: messageOf(error) })).unref();
    this.exited = new Promise((resolve) => this.worker.on("exit", resolve));
    port1.on("message", (trouble) => this.hear(trouble)).unref();
    this.awaitProgress(0);
    this.checkMail();
  }

  /** Takes the worker's messages now, in case the event loop gets no turn. */
  checkMail(): void {
    for (let mail = receiveMessageOnPort(this.port); mail; mail = receiveMessageOnPort(this.port))
      this.hear(mail.message);
  }

  /** Resolves when all is written. */
  async finish(): Promise<void> {
    this.askToClose();
    this.worker.ref();
    await this.exited;
    this.checkMail();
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

  private askToClose(): void {
    Atomics.store(this.flags, CLOSING, 1);
    Atomics.notify(this.flags, CLOSING);
  }

  private awaitProgress(seen: number): boolean {
    if (Atomics.wait(this.flags, PROGRESS, seen, PATIENCE_MS) !== "timed-out") return true;
    this.failure ??= "the disk does not answer";
    return false;
  }

  private hear({ isFinal, message }: Trouble): void {
    if (isFinal) this.failure ??= message;
    else this.onTrouble(message);
  }
}
