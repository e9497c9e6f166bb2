import { extname } from "node:path";
import type { Blueprint } from "../../compile/blueprint.ts";
import { fromOf, subjectOf, toOf } from "../../model/status.ts";
import { loggedStatus, packTransition, refuseOversized, TRANSITION_BYTES } from "../../observe/btcpp-transitions.ts";
import { btlogHeader } from "../../observe/btlog.ts";
import { ChromeTrace } from "../../observe/chrome-trace.ts";
import { EventEncoder } from "../../observe/event-encoder.ts";
import { sourceOf, type TreeSource } from "../../observe/exact/tree-source.ts";
import { type Outline, outlineOf } from "../../observe/outline.ts";
import { encodeHeader } from "../../observe/recording-format.ts";
import { type ScopeTable, type StoredOutline, storeOutline } from "../../observe/scope-table.ts";
import { jsonLineEncoder } from "../../observe/text-loggers.ts";
import { TwlogEncoder } from "../../observe/twlog-encoder.ts";
import { loadSqlite } from "./sqlite-log.ts";

/** What the thread of a log needs to know. */
export interface LogPlan {
  readonly format: (typeof FORMATS)[keyof typeof FORMATS];
  readonly path: string;
  readonly outline: StoredOutline;
  readonly startedAt: number;
  /** For a `.twlog`, whose entries come from `watchExactly`. */
  readonly source?: TreeSource;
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
export function planLog(path: string, blueprint: Blueprint<never>): [LogPlan, ScopeTable] {
  const format = FORMATS[extname(path).toLowerCase() as keyof typeof FORMATS];
  if (format === undefined) {
    throw new Error(
      `The extension of ${path} names no format. Use .twlog (a full recording), .btlog or .db3 (for Groot2), ` +
        ".json (a trace for Perfetto) or .jsonl (JSON lines).",
    );
  }
  const outline = outlineOf(blueprint);
  if (format === "btlog") refuseOversized(outline, "A .btlog");
  if (format === "sqlite") {
    refuseOversized(outline, "A SQLite log");
    loadSqlite();
  }
  const source = format === "twlog" ? sourceOf(blueprint) : undefined;
  const [stored, scopes] = storeOutline(outline);
  return [{ format, path, outline: stored, startedAt: Date.now(), source }, scopes];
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

/** How the bytes of one log are made. */
export interface OpenFormat {
  readonly header: Uint8Array | string;
  readonly encoder: EventEncoder;
  /** The start of a record, with which the file ends until it is closed. So a log that a kill ends counts as cut off. */
  readonly stub?: string;
}

export function openFormat(plan: LogPlan, outline: Outline, scopes: ScopeTable): OpenFormat {
  const { format, startedAt } = plan;
  switch (format) {
    case "twlog":
      return {
        header: encodeHeader(plan.outline, startedAt, plan.source),
        encoder: new TwlogEncoder(scopes),
        stub: "[",
      };
    case "btlog":
      return { header: btlogHeader(outline, startedAt), encoder: new PackedEncoder(() => ""), stub: "\0" };
    case "sqlite":
      return { header: "", encoder: new PackedEncoder(() => "") };
    case "jsonl": {
      const jsonLine = jsonLineEncoder(outline);
      return { header: "", encoder: new EventEncoder((event) => `${jsonLine(event)}\n`) };
    }
    case "trace": {
      const trace = new ChromeTrace(outline);
      return { header: trace.header, encoder: new EventEncoder(trace.encode.bind(trace), trace.footer.bind(trace)) };
    }
  }
}
