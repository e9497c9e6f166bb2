// Makes a log's bytes of the events in its ring, and writes them. Only this thread ever waits for the disk.

import { closeSync, writeSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import type { EventEncoder } from "../../observe/event-encoder.ts";
import { RingReader } from "./byte-ring.ts";
import { WireReader } from "./event-wire.ts";
import { openFormat } from "./log-formats.ts";
import { CLOSING, DONE, isLongAgo, type LogJob, PROGRESS, stamp, WRITING_SINCE } from "./log-thread.ts";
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

const ring = new RingReader(workerData);

function signal(flags: Int32Array, flag: number): void {
  Atomics.add(flags, flag, 1);
  Atomics.notify(flags, flag);
}

function openSink({ plan, file }: LogJob, header: Uint8Array): LogSink {
  if (file === undefined) return new SqliteSink(plan.path, plan.outline, plan.startedAt);
  for (let offset = 0; offset < header.length; ) offset += writeSync(file, header, offset);
  return { write: (bytes) => writeSync(file, bytes), close: () => closeSync(file) };
}

function pump({ flags, port }: LogJob, sink: LogSink, encoder: EventEncoder): void {
  const wire = new WireReader(encoder);
  let written = 0;
  function onDisk<T>(work: () => T): T {
    const since = stamp();
    Atomics.compareExchange(flags, WRITING_SINCE, 0, since);
    const result = work();
    if (!isLongAgo(since)) Atomics.store(flags, WRITING_SINCE, 0);
    return result;
  }
  function flush(): void {
    while (written < encoder.length)
      written += onDisk(() => sink.write(encoder.bytes.subarray(written, encoder.length)));
    written = 0;
    encoder.clear();
  }
  let isFailing = false;
  let hasFooter = false;
  for (let attempts = LAST_ATTEMPTS; ; ) {
    const isClosing = Atomics.load(flags, CLOSING) > 0;
    try {
      ring.drain((bytes) => {
        signal(flags, PROGRESS);
        flush();
        wire.take(bytes);
        return bytes.length;
      });
      if (isClosing && !hasFooter) encoder.text(encoder.footer());
      hasFooter = isClosing;
      flush();
      const hasMore = sink.work && onDisk(() => sink.work?.());
      signal(flags, PROGRESS);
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

parentPort?.on("message", (job: LogJob) => {
  const { flags, port } = job;
  try {
    const [header, encoder] = openFormat(job.plan);
    const sink = openSink(job, Buffer.from(header));
    signal(flags, PROGRESS);
    try {
      pump(job, sink, encoder);
    } finally {
      sink.close();
    }
  } catch (error) {
    port.postMessage({ isFinal: true, message: messageOf(error) });
  }
  signal(flags, DONE);
  signal(flags, PROGRESS);
  port.close();
});
