import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";

/** One end of the way to a thread that may block. */
export interface MailEnd {
  readonly port: MessagePort;
  /** Counts the messages to that thread, so that it can wait for the next. */
  readonly posted: Int32Array;
}

/** How often a hold looks at its condition unprompted, since that may depend on the time. */
const RECHECK_MS = 100;

export function mailEnds(): [MailEnd, MailEnd] {
  const { port1, port2 } = new MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  return [
    { port: port1, posted },
    { port: port2, posted },
  ];
}

/** Posts to the `Mailbox` at the other end. */
export function postMail({ port, posted }: MailEnd, message: unknown): void {
  port.postMessage(message);
  Atomics.add(posted, 0, 1);
  Atomics.notify(posted, 0);
}

/** Messages that are served by the event loop or, while a tick is held, by `wait`. */
export class Mailbox<Message> {
  private readonly end: MailEnd;
  private readonly onMessage: (message: Message) => void;
  private served = 0;

  /** `onMessage` must not throw. */
  constructor(end: MailEnd, onMessage: (message: Message) => void) {
    this.end = end;
    this.onMessage = onMessage;
    end.port.on("message", onMessage);
  }

  /** Serves the messages that have come. With none it costs next to nothing, so a tight loop can call it every tick. */
  serve(): void {
    const posted = Atomics.load(this.end.posted, 0);
    let most = (posted - this.served) | 0;
    this.served = posted;
    while (most-- > 0) {
      const received = receiveMessageOnPort(this.end.port);
      if (received === undefined) return;
      this.onMessage(received.message);
    }
  }

  /** Blocks this thread and serves messages until `isOver()`. */
  wait(isOver: () => boolean): void {
    for (this.serve(); !isOver(); this.serve()) Atomics.wait(this.end.posted, 0, this.served, RECHECK_MS);
  }
}
