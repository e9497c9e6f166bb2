import { receiveMessageOnPort } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import type { RingReader } from "./byte-ring.ts";
import { Dumps } from "./dumps.ts";
import type { Keeper, News } from "./keeper.ts";
import {
  CLOSING,
  DONE,
  isLongAgo,
  type LogJob,
  type PlacedMark,
  PROGRESS,
  stamp,
  WRITING_SINCE,
} from "./log-thread.ts";
import { Parts } from "./parts.ts";

/** So much of the log can be lost to a kill. */
const FLUSH_MS = 20;
/** How often a write that fails is tried once the log is closing. */
const LAST_ATTEMPTS = 5;

function signal(flags: Int32Array, flag: number): void {
  Atomics.add(flags, flag, 1);
  Atomics.notify(flags, flag);
}

function pump({ flags, port, keeping }: LogJob, ring: RingReader, keeper: Keeper): void {
  let next: PlacedMark | undefined;
  /** Hands on the marks that are due. Gives the number of bytes before the next one. */
  function takeMarks(): number {
    for (; ; next = undefined) {
      next ??= receiveMessageOnPort(port)?.message;
      const distance = next === undefined ? Infinity : (next.position - ring.position) | 0;
      if (next === undefined || distance > 0) return distance;
      keeper.mark(next.mark);
    }
  }
  let isFailing = false;
  for (let attempts = LAST_ATTEMPTS; ; ) {
    const isClosing = Atomics.load(flags, CLOSING) > 0;
    try {
      ring.drain((bytes) => {
        signal(flags, PROGRESS);
        const piece = bytes.subarray(0, takeMarks());
        keeper.take(piece);
        return piece.length;
      });
      takeMarks();
      const hasMore = keeper.work();
      signal(flags, PROGRESS);
      if (hasMore) continue;
      if (isClosing) {
        keeper.finish();
        return;
      }
    } catch (error) {
      if (keeping.kind === "dumps" || (isClosing && --attempts === 0)) throw error;
      if (!isFailing) port.postMessage({ kind: "stall", message: messageOf(error) } satisfies News);
      isFailing = true;
    }
    Atomics.wait(flags, CLOSING, isClosing ? 1 : 0, FLUSH_MS);
  }
}

/** Makes a log of the events in the ring, until it is closed. Only this thread ever waits for the disk. */
export function serveJob(job: LogJob, ring: RingReader): void {
  const { plan, keeping, flags, port } = job;
  const tell = (news: News): void => port.postMessage(news);
  function onDisk<T>(work: () => T): T {
    const since = stamp();
    Atomics.compareExchange(flags, WRITING_SINCE, 0, since);
    const result = work();
    if (!isLongAgo(since)) Atomics.store(flags, WRITING_SINCE, 0);
    return result;
  }
  try {
    const keeper =
      keeping.kind === "parts" ? new Parts(plan, keeping, onDisk, tell) : new Dumps(plan, keeping, onDisk, tell);
    signal(flags, PROGRESS);
    try {
      pump(job, ring, keeper);
    } finally {
      keeper.close();
    }
  } catch (error) {
    tell({ kind: "failure", message: messageOf(error) });
  }
  signal(flags, DONE);
  signal(flags, PROGRESS);
  port.close();
}
