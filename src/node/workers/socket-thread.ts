import { runInNewContext } from "node:vm";
import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker, workerData } from "node:worker_threads";
import { startWorker } from "./start-worker.ts";

interface Wiring<Data> {
  readonly data: Data;
  readonly port: MessagePort;
  /** Counts the worker's messages, so that a blocked thread can wait for the next. */
  readonly posted: Int32Array;
}

/** How often a hold looks at its condition unprompted, since that may depend on the time. */
const RECHECK_MS = 100;

/** A worker thread that owns sockets. Its messages are served by the event loop or, while a tick is held, by `wait`. */
export class SocketThread<FromWorker, ToWorker> {
  readonly worker: Worker;
  private readonly port: MessagePort;
  private readonly posted = new Int32Array(new SharedArrayBuffer(4));
  private readonly onMessage: (message: FromWorker) => void;
  private served = 0;

  /** The worker calls `joinTreeThread` to get `data`. `onMessage` must not throw. */
  constructor(entry: string, data: unknown, onMessage: (message: FromWorker) => void) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.onMessage = onMessage;
    this.worker = startWorker(entry, { data, port: port2, posted: this.posted }, [port2]);
    port1.on("message", onMessage);
  }

  post(message: ToWorker): void {
    this.port.postMessage(message);
  }

  /** Lets the process end while the thread still runs. */
  unref(): void {
    this.worker.unref();
    this.port.unref();
  }

  /** Serves the messages that have come. With none it costs next to nothing, so a tight loop can call it every tick. */
  serve(): void {
    const posted = Atomics.load(this.posted, 0);
    let most = (posted - this.served) | 0;
    this.served = posted;
    while (most-- > 0) {
      const received = receiveMessageOnPort(this.port);
      if (received === undefined) return;
      this.onMessage(received.message);
    }
  }

  /** Blocks this thread and serves messages until `isOver()`. Ctrl-C ends the wait, and is then handled as usual. */
  readonly wait = (isOver: () => boolean): void => {
    const serveUntilOver = (): void => {
      for (this.serve(); !isOver(); this.serve()) Atomics.wait(this.posted, 0, this.served, RECHECK_MS);
    };
    // A SIGINT handler needs the event loop, which the hold blocks, and no worker gets signals. Taking the handlers
    // off would let Ctrl-C kill the process with nothing halted. That leaves `breakOnSigint`, which only `vm` has.
    try {
      runInNewContext("serveUntilOver()", { serveUntilOver }, { breakOnSigint: true });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw error;
      // At once, so that a handler halts the tree before the held node acts.
      if (!process.emit("SIGINT", "SIGINT")) process.kill(process.pid, "SIGINT");
    }
  };
}

/** The worker's end of a {@link SocketThread}. The worker ends once it has closed its sockets and called `close`. */
export function joinTreeThread<Data, FromWorker, ToWorker>(
  onMessage: (message: ToWorker) => void,
): { readonly data: Data; post(message: FromWorker): void; close(): void } {
  const { data, port, posted } = workerData as Wiring<Data>;
  port.on("message", onMessage);
  return {
    data,
    post(message) {
      port.postMessage(message);
      Atomics.add(posted, 0, 1);
      Atomics.notify(posted, 0);
    },
    close: () => port.unref(),
  };
}
