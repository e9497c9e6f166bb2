// Makes a log's bytes of the events in its ring, and writes them. Only this thread ever waits for the disk.

import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../model/text.ts";
import type { EventEncoder } from "../../observe/event-encoder.ts";
import { restoreOutline } from "../../observe/scope-table.ts";
import { RingReader } from "./byte-ring.ts";
import { WireReader } from "./event-wire.ts";
import { FileSink, type LogSink } from "./file-sink.ts";
import { openFormat } from "./log-formats.ts";
import { CLOSING, DONE, isLongAgo, type LogJob, PROGRESS, stamp, WRITING_SINCE } from "./log-thread.ts";
import { SqliteSink } from "./sqlite-sink.ts";

/** So much of the log can be lost to a kill. */
const FLUSH_MS = 20;
/** How often a write that fails is tried once the log is closing. */
const LAST_ATTEMPTS = 5;

const ring = new RingReader(workerData);

function signal(flags: Int32Array, flag: number): void {
  Atomics.add(flags, flag, 1);
  Atomics.notify(flags, flag);
}

function pump({ flags, port }: LogJob, sink: LogSink, encoder: EventEncoder, wire: WireReader): void {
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
      if (isClosing) {
        sink.seal();
        return;
      }
    } catch (error) {
      if (isClosing && --attempts === 0) throw error;
      if (!isFailing) port.postMessage({ isFinal: false, message: messageOf(error) });
      isFailing = true;
    }
    Atomics.wait(flags, CLOSING, isClosing ? 1 : 0, FLUSH_MS);
  }
}

parentPort?.on("message", (job: LogJob) => {
  const { plan, file, flags, port } = job;
  try {
    const [outline, scopes] = restoreOutline(plan.outline);
    const format = openFormat(plan, outline, scopes);
    const sink = file === undefined ? new SqliteSink(plan.path, outline, plan.startedAt) : new FileSink(file, format);
    signal(flags, PROGRESS);
    try {
      pump(job, sink, format.encoder, new WireReader(format.encoder, scopes));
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
