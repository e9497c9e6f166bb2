// Moves a log's bytes from its ring to the disk. Only this thread ever waits for the disk.

import { closeSync, writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import { RingReader } from "./byte-ring.ts";
import { CLOSING, DONE, type LogWorkerData, PROGRESS } from "./log-thread.ts";
import { SqliteSink } from "./sqlite-log.ts";

/** Where a log's bytes go. A method that throws is called again later: a full disk may get room. */
export interface LogSink {
  /** Returns how many bytes it took. */
  write(bytes: Uint8Array): number;
  /** Does a short piece of any work that writing has left. Returns whether there is more. */
  work?(): boolean;
  close(): void;
}

/** So much of the log can be lost to a kill. */
const FLUSH_MS = 20;
/** How often a write that fails is tried once the log is closing. */
const LAST_ATTEMPTS = 5;

const { target, memory, flags, port } = workerData as LogWorkerData;
const ring = new RingReader(memory);

function signal(flag: number): void {
  Atomics.add(flags, flag, 1);
  Atomics.notify(flags, flag);
}

function openSink(): LogSink {
  if ("outline" in target) return new SqliteSink(target.path, target.outline, target.startedAt);
  const { file, header } = target;
  for (let offset = 0; offset < header.length; ) offset += writeSync(file, header, offset);
  return { write: (bytes) => writeSync(file, bytes), close: () => closeSync(file) };
}

function pump(sink: LogSink): void {
  let isFailing = false;
  for (let attempts = LAST_ATTEMPTS; ; ) {
    const isClosing = Atomics.load(flags, CLOSING) > 0;
    try {
      ring.drain((bytes) => {
        signal(PROGRESS);
        return sink.write(bytes);
      });
      const hasMore = sink.work?.();
      signal(PROGRESS);
      if (hasMore) continue;
      if (isClosing) return;
    } catch (error) {
      if (isClosing && --attempts === 0) throw error;
      if (!isFailing) port.postMessage({ isFinal: false, message: messageOf(error) });
      isFailing = true;
    }
    Atomics.wait(flags, CLOSING, isClosing ? 1 : 0, FLUSH_MS);
  }
}

try {
  const sink = openSink();
  signal(PROGRESS);
  try {
    pump(sink);
  } finally {
    sink.close();
  }
} catch (error) {
  port.postMessage({ isFinal: true, message: messageOf(error) });
}
signal(DONE);
signal(PROGRESS);
