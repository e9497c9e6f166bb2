import { log, setHandler } from "@temporalio/workflow";
import type { Tree } from "../index.ts";
import { setEntries, updateEntries } from "./messages.ts";

interface Message {
  readonly entries: unknown;
  /** Says that a tick has seen the entries, or why they were not written. */
  readonly answer: (error?: unknown) => void;
}

/** The signals and updates that write entries. It takes them from the workflow's first moment, before there is a tree. */
export class Inbox {
  /** Set once there is a tree. */
  check: ((entries: unknown) => [string, unknown][]) | undefined;
  onArrival = (): void => {};
  /** How many it has taken. */
  count = 0;
  private readonly waiting: Message[] = [];
  private written: Message[] = [];

  constructor() {
    const add = (entries: unknown, answer: Message["answer"]): void => {
      this.waiting.push({ entries, answer });
      this.count++;
      this.onArrival();
    };
    const warn = (error: unknown) => error && log.warn(`A signal was dropped. ${(error as Error).message}`);
    setHandler(setEntries, (entries) => add(entries, warn));
    setHandler(
      updateEntries,
      (entries) => new Promise<void>((resolve, reject) => add(entries, (error) => (error ? reject(error) : resolve()))),
      { validator: (entries) => void this.check?.(entries) },
    );
  }

  get isIdle(): boolean {
    return this.waiting.length + this.written.length === 0;
  }

  /** Writes the messages in order, up to one that would hide a value which no tick has seen. */
  write({ blackboard }: Tree): void {
    const keys = new Set<string>();
    let count = 0;
    for (const message of this.waiting) {
      try {
        const entries = this.check?.(message.entries) ?? [];
        if (entries.some(([key]) => keys.has(key))) break;
        for (const [key, value] of entries) {
          blackboard.set(key, value);
          keys.add(key);
        }
        this.written.push(message);
      } catch (error) {
        message.answer(error);
      }
      count++;
    }
    this.waiting.splice(0, count);
  }

  /** Answers those that were written. Says whether there were any. */
  confirm(): boolean {
    const { written } = this;
    this.written = [];
    for (const { answer } of written) answer();
    return written.length > 0;
  }
}
