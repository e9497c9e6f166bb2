import { extname } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import { fromOf, subjectOf, toOf } from "../../model/status.ts";
import { loggedStatus, packTransition, refuseWideUids, TRANSITION_BYTES } from "../../observe/btcpp-transitions.ts";
import { btlogHeader } from "../../observe/btlog.ts";
import { ChromeTrace } from "../../observe/chrome-trace.ts";
import { EventEncoder } from "../../observe/event-encoder.ts";
import { type Outline, outlineOf } from "../../observe/outline.ts";
import { encodeHeader } from "../../observe/recording-format.ts";
import { jsonLineEncoder } from "../../observe/text-loggers.ts";
import { TwlogEncoder } from "../../observe/twlog-encoder.ts";
import { loadSqlite } from "./sqlite-log.ts";

/** What the thread of a log needs to know. */
export interface LogPlan {
  readonly format: (typeof FORMATS)[keyof typeof FORMATS];
  readonly path: string;
  readonly outline: Outline;
  readonly startedAt: number;
}

const FORMATS = {
  ".twlog": "twlog",
  ".jsonl": "jsonl",
  ".json": "trace",
  ".btlog": "btlog",
  ".db3": "sqlite",
  ".btdb": "sqlite",
} as const;

/** For the format that the extension of `path` names. Whatever would keep it from working is thrown here. */
export function planLog(path: string, blueprint: Blueprint<never>): LogPlan {
  const format = FORMATS[extname(path).toLowerCase() as keyof typeof FORMATS];
  if (format === undefined) {
    throw new Error(
      `The extension of ${path} names no format. Use .twlog (a full recording), .btlog or .db3 (for Groot2), ` +
        ".json (a trace for Perfetto) or .jsonl (JSON lines).",
    );
  }
  const outline = outlineOf(blueprint);
  if (format === "btlog") refuseWideUids(outline, "A .btlog");
  if (format === "sqlite") {
    refuseWideUids(outline, "A SQLite log");
    loadSqlite();
  }
  return { format, path, outline, startedAt: Date.now() };
}

/** BehaviorTree.CPP's transitions, for a `.btlog` or on their way to SQLite. */
class PackedEncoder extends EventEncoder {
  override step(step: number, _: number, time: number): void {
    const status = loggedStatus(fromOf(step), toOf(step));
    if (status < 0) return;
    this.reserve(TRANSITION_BYTES);
    packTransition(this.view, this.length, time * 1000 + 0.5, subjectOf(step), status);
    this.length += TRANSITION_BYTES;
  }
}

/** A file's first bytes, and what makes the rest. */
export function openFormat({ format, outline, startedAt }: LogPlan): [header: Uint8Array | string, EventEncoder] {
  if (format === "twlog") return [encodeHeader(outline, startedAt), new TwlogEncoder()];
  if (format === "jsonl") {
    const jsonLine = jsonLineEncoder(outline);
    return ["", new EventEncoder((event) => `${jsonLine(event)}\n`)];
  }
  if (format !== "trace")
    return [format === "btlog" ? btlogHeader(outline, startedAt) : "", new PackedEncoder(() => "")];
  const trace = new ChromeTrace(outline);
  return [trace.header, new EventEncoder(trace.encode.bind(trace), trace.footer.bind(trace))];
}
