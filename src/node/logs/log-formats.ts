import { extname } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import { fromOf, subjectOf, toOf } from "../../model/status.ts";
import { loggedStatus, packTransition, refuseWideUids, TRANSITION_BYTES } from "../../observe/btcpp-transitions.ts";
import { btlogHeader } from "../../observe/btlog.ts";
import { ChromeTrace } from "../../observe/chrome-trace.ts";
import type { TreeEvent } from "../../observe/events.ts";
import { packEvent } from "../../observe/events.ts";
import { outlineOf } from "../../observe/outline.ts";
import { encodeEvent, encodeHeader, putSteps } from "../../observe/recording-format.ts";
import { jsonLineEncoder } from "../../observe/text-loggers.ts";
import type { EventSink } from "../../observe/watch.ts";
import type { RingWriter } from "./byte-ring.ts";
import type { LogTarget } from "./log-thread.ts";
import { loadSqlite } from "./sqlite-log.ts";

/** How one tree's events become the bytes of one file. */
export interface LogFormat extends Pick<EventSink, "transitionsOnly" | "fineTimes" | "isBare"> {
  /** A file's first bytes, or what a database needs to know. */
  readonly start: Uint8Array | Extract<LogTarget, { path: string }>;
  /** Writes a batch of steps, which always fits in a record. Without it, each step is written as an event. */
  readonly putSteps?: typeof putSteps;
  /** Returns whether the event fitted in a record. */
  write(event: TreeEvent, ring: RingWriter): boolean;
  footer?(): string;
}

const putPacked: typeof putSteps = (view, offset, steps, start, end, _, time) => {
  let next = offset;
  for (let index = start; index < end; index++) {
    const status = loggedStatus(fromOf(steps[index]), toOf(steps[index]));
    if (status < 0) continue;
    packTransition(view, next, time * 1000 + 0.5, subjectOf(steps[index]), status);
    next += TRANSITION_BYTES;
  }
  return next;
};

/** What BehaviorTree.CPP's formats share. */
const PACKED: Omit<LogFormat, "start"> = {
  transitionsOnly: true,
  isBare: true,
  putSteps: putPacked,
  write(event, ring) {
    if (event.type !== "transition") return true;
    ring.commitTo(putPacked(ring.view, ring.offset, Int32Array.of(packEvent(event)), 0, 1, event.tick, event.time));
    return true;
  },
};

function textFormat(header: string, encode: (event: TreeEvent) => string, footer?: () => string): LogFormat {
  return { start: new TextEncoder().encode(header), write: (event, ring) => ring.writeText(encode(event)), footer };
}

/** The format that the extension of `path` names. Whatever would keep it from working is thrown here. */
export function formatFor(path: string, blueprint: Blueprint<never>): LogFormat {
  const outline = outlineOf(blueprint);
  const startedAt = Date.now();
  switch (extname(path).toLowerCase()) {
    case ".twlog":
      return { ...textFormat(encodeHeader(outline, startedAt), encodeEvent), putSteps };
    case ".jsonl": {
      const jsonLine = jsonLineEncoder(blueprint.nodes);
      return textFormat("", (event) => `${jsonLine(event)}\n`);
    }
    case ".json": {
      const trace = new ChromeTrace(outline);
      return { ...textFormat(trace.header, trace.encode.bind(trace), trace.footer.bind(trace)), fineTimes: true };
    }
    case ".btlog":
      return { start: btlogHeader(outline, startedAt), ...PACKED };
    case ".db3":
    case ".btdb":
      refuseWideUids(outline, "A SQLite log");
      loadSqlite();
      return { start: { path, outline, startedAt }, ...PACKED };
    default:
      throw new Error(
        `The extension of ${path} names no format. Use .twlog (a full recording), .btlog or .db3 (for Groot2), ` +
          ".json (a trace for Perfetto) or .jsonl (JSON lines).",
      );
  }
}
