import { extname } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import { loggedStatus, packTransition, refuseWideUids, TRANSITION_BYTES } from "../../observe/btcpp-transitions.ts";
import { btlogHeader } from "../../observe/btlog.ts";
import { ChromeTrace } from "../../observe/chrome-trace.ts";
import type { TreeEvent } from "../../observe/events.ts";
import { outlineOf } from "../../observe/outline.ts";
import { encodeEvent, encodeHeader } from "../../observe/recording-format.ts";
import { jsonLineEncoder } from "../../observe/text-loggers.ts";
import type { RingWriter } from "./byte-ring.ts";
import type { LogTarget } from "./log-thread.ts";
import { loadSqlite } from "./sqlite-log.ts";

/** How one tree's events become the bytes of one file. */
export interface LogFormat {
  /** A file's first bytes, or what a database needs to know. */
  readonly start: Uint8Array | Extract<LogTarget, { path: string }>;
  readonly transitionsOnly?: boolean;
  /** Returns whether the event fitted in a record. */
  write(event: TreeEvent, ring: RingWriter): boolean;
  footer?(): string;
}

function writePacked(event: TreeEvent, ring: RingWriter): boolean {
  if (event.type !== "transition") return true;
  const status = loggedStatus(event.from, event.to);
  if (status < 0) return true;
  packTransition(ring.view, ring.offset, event.time * 1000 + 0.5, event.uid, status);
  ring.commit(TRANSITION_BYTES);
  return true;
}

function textFormat(header: string, encode: (event: TreeEvent) => string, footer?: () => string): LogFormat {
  return { start: new TextEncoder().encode(header), write: (event, ring) => ring.writeText(encode(event)), footer };
}

/** The format that the extension of `path` names. Whatever would keep it from working is thrown here. */
export function formatFor(path: string, blueprint: Blueprint<never>): LogFormat {
  const outline = outlineOf(blueprint);
  const startedAt = Date.now();
  switch (extname(path).toLowerCase()) {
    case ".twlog":
      return textFormat(encodeHeader(outline, startedAt), encodeEvent);
    case ".jsonl": {
      const jsonLine = jsonLineEncoder(blueprint.nodes);
      return textFormat("", (event) => `${jsonLine(event)}\n`);
    }
    case ".json": {
      const trace = new ChromeTrace(outline);
      return textFormat(trace.header, trace.encode.bind(trace), trace.footer.bind(trace));
    }
    case ".btlog":
      return { start: btlogHeader(outline, startedAt), transitionsOnly: true, write: writePacked };
    case ".db3":
    case ".btdb":
      refuseWideUids(outline, "A SQLite log");
      loadSqlite();
      return { start: { path, outline, startedAt }, transitionsOnly: true, write: writePacked };
    default:
      throw new Error(
        `The extension of ${path} names no format. Use .twlog (a full recording), .btlog or .db3 (for Groot2), ` +
          ".json (a trace for Perfetto) or .jsonl (JSON lines).",
      );
  }
}
