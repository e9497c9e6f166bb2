import { MAX_NODES } from "../model/limits.ts";
import { STATUSES } from "../model/status.ts";
import { RECORDING_VERSION, type TreeEvent } from "./events.ts";
import { Recording } from "./recording.ts";
import { flawOfOutline, isShallow, isSound } from "./recording-checks.ts";
import { restoreOutline, type StoredOutline, storeOutline } from "./scope-table.ts";
import { outlineOfSightings, type Sighting } from "./sighted-nodes.ts";
import { TwlogEncoder } from "./twlog-encoder.ts";

// A .twlog is JSON lines: a header, then an event a line. A transition with no cause or reason is the array
// [tick, microseconds, uid, from, to], and the end of a tick is [tick, microseconds, status].
// A .jsonl has no header: each of its lines has the version, and each transition names its node.

const FORMAT = "tickwood-recording";
/** Of the files that Tickwood opens, only a recording starts so. */
export const RECORDING_MAGIC = "{";
export const NOT_A_RECORDING =
  "It is not a recording of Tickwood (.twlog, .jsonl), nor a log of BehaviorTree.CPP 4 (.btlog, .db3).";

/** Fills a recording from the lines of one format. */
interface LineReader {
  /** Takes the JSON of a line. Says whether it was sound, unless it was too malformed even for that. */
  take(data: unknown): boolean;
  finish(): Recording;
}

export function encodeHeader(outline: StoredOutline, startedAt: number): string {
  try {
    return `${JSON.stringify({ format: FORMAT, version: RECORDING_VERSION, startedAt, outline })}\n`;
  } catch (cause) {
    throw new Error("The tree's names, ports and source lines are more than the 512 MB that a .twlog holds", { cause });
  }
}

/** A recording as the text of a `.twlog` file. */
export function formatRecording(recording: Recording): string {
  const [outline, scopes] = storeOutline(recording.outline);
  const encoder = new TwlogEncoder(scopes);
  for (const event of recording) encoder.event(event);
  return (
    encodeHeader(outline, recording.startedAt) + new TextDecoder().decode(encoder.bytes.subarray(0, encoder.length))
  );
}

/** What `read` gives, or `undefined` where the data is too malformed even to be checked. */
function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function decodeShortLine(data: number[]): TreeEvent {
  const [tick, micros, third, from, to] = data;
  const time = data.every(Number.isFinite) ? micros / 1000 : Number.NaN;
  if (data.length === 3) return { type: "tick", tick, time, status: STATUSES[third] };
  return { type: "transition", tick, time, uid: third, from: STATUSES[from], to: STATUSES[to] };
}

function twlogReader(header: { readonly outline: StoredOutline; readonly startedAt: number }): LineReader {
  const damaged = (flaw: string) => new Error(`The tree in line 1 is damaged: ${flaw}.`);
  if (!Number.isFinite(header.startedAt)) throw damaged('its "startedAt" is missing or wrong');
  const restored = unlessMalformed(() => restoreOutline(header.outline));
  if (restored === undefined) throw damaged('its "outline" or "scopes" is missing or wrong');
  const [outline, scopes] = restored;
  const flaw = flawOfOutline(outline);
  if (flaw !== undefined) throw damaged(flaw);
  const recording = new Recording(outline, header.startedAt);
  return {
    take(data) {
      const isShort = Array.isArray(data);
      const event = isShort ? decodeShortLine(data) : scopes.expandIn(data as TreeEvent);
      if (!isSound(event, outline.nodes.length) || !(isShort || isShallow(data))) return false;
      recording.append(event);
      return true;
    },
    finish: () => recording,
  };
}

function jsonLinesReader(): LineReader {
  const sightings = new Map<number, Sighting>();
  // The nodes are known only at the end.
  const recording = new Recording({ id: "", nodes: [], models: [] }, 0);
  let nodeCount = 1;
  return {
    take(data) {
      const { version, id, name, path, ...fields } = data as Sighting & { version: unknown; ticks?: unknown };
      // What `tickwood run --json` prints last is no event.
      if (!("type" in fields) && typeof fields.ticks === "number") return true;
      const event = fields as TreeEvent;
      if (version !== RECORDING_VERSION || !isSound(event, MAX_NODES) || !isShallow(data)) return false;
      if (event.type === "transition") {
        const known = sightings.get(event.uid);
        if (![id, name, path].every((part) => typeof part === "string") || (known && known.path !== path)) return false;
        if (known === undefined) sightings.set(event.uid, { id, name, path });
        nodeCount = Math.max(nodeCount, event.uid, event.halt?.uid ?? 0);
      }
      recording.append(event);
      return true;
    },
    finish() {
      const flaw = flawOfOutline(Object.assign(recording.outline, outlineOfSightings(sightings, nodeCount)));
      if (flaw !== undefined) throw new Error(`The tree that its paths describe is damaged: ${flaw}.`);
      return recording;
    },
  };
}

/** Tells the format by the first line, which only in a `.twlog` is no event. */
function readerFor(line: string): [reader: LineReader, isHeader: boolean] {
  const first = unlessMalformed(() => JSON.parse(line));
  if (first === undefined && (line.includes(FORMAT) || line.startsWith('{"version":'))) {
    throw new Error("It is cut off or damaged in line 1.");
  }
  const isHeader = first?.format === FORMAT;
  if (!isHeader && (first?.version === undefined || first.tick === undefined)) throw new Error(NOT_A_RECORDING);
  if (!isShallow(first)) throw new Error("Line 1 is damaged: it is nested too deep.");
  if (first.version !== RECORDING_VERSION) {
    const version = JSON.stringify(first.version)?.slice(0, 40);
    throw new Error(`It has version ${version} of the format, and this Tickwood reads ${RECORDING_VERSION}.`);
  }
  return [isHeader ? twlogReader(first) : jsonLinesReader(), isHeader];
}

/** Reads a `.twlog` or a `.jsonl`, as its text or its lines. A last line that is not whole is left out, and sets `cutOff`. */
export function parseRecording(lines: Iterable<string>): Recording {
  let reader: LineReader | undefined;
  let number = 0;
  let damaged = 0;
  for (const untrimmed of typeof lines === "string" ? lines.split("\n") : lines) {
    number++;
    const line = untrimmed.trim();
    if (line === "") continue;
    if (damaged > 0) throw new Error(`Line ${damaged} is damaged, or is of another tree. Remove it to read the rest.`);
    let isHeader = false;
    if (reader === undefined) [reader, isHeader] = readerFor(line);
    const { take } = reader;
    if (!isHeader && !unlessMalformed(() => take(JSON.parse(line)))) damaged = number;
  }
  if (reader === undefined) throw new Error("It is empty.");
  const recording = reader.finish();
  recording.cutOff = damaged > 0;
  return recording;
}
