import { runInNewContext } from "node:vm";
import { type MessagePort, type Worker, workerData } from "node:worker_threads";
import { Mailbox, type MailEnd, mailEnds, postMail } from "./mailbox.ts";
import { startWorker } from "./start-worker.ts";

interface Wiring<Data> {
  readonly data: Data;
  readonly end: MailEnd;
}

/** A worker thread that owns sockets. Its messages are served by the event loop or, while a tick is held, by `wait`. */
export class SocketThread<FromWorker, ToWorker> {
  readonly worker: Worker;
  private readonly port: MessagePort;
  private readonly mailbox: Mailbox<FromWorker>;

  /** The worker calls `joinTreeThread` to get `data`. `onMessage` must not throw. */
  constructor(entry: string, data: unknown, onMessage: (message: FromWorker) => void) {
    const [own, end] = mailEnds();
    this.port = own.port;
    this.worker = startWorker(entry, { data, end }, [end.port]);
    this.mailbox = new Mailbox(own, onMessage);
  }

  post(message: ToWorker): void {
    this.port.postMessage(message);
  }

  /** Lets the process end while the thread still runs. */
  unref(): void {
    this.worker.unref();
    this.port.unref();
  }

  serve(): void {
    this.mailbox.serve();
  }

  /** Blocks this thread and serves messages until `isOver()`. Ctrl-C ends the wait, and is then handled as usual. */
  readonly wait = (isOver: () => boolean): void => {
    const serveUntilOver = () => this.mailbox.wait(isOver);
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
  const { data, end } = workerData as Wiring<Data>;
  end.port.on("message", onMessage);
  return { data, post: (message) => postMail(end, message), close: () => end.port.unref() };
}
