import { MAX_NODES } from "../model/limits.ts";
import { STATUSES } from "../model/status.ts";
import { JSON_LINES_VERSION, type TreeEvent, TWLOG_VERSION } from "./events.ts";
import { type Entry, isEvent, unpackEntry } from "./exact/entries.ts";
import { Cursor } from "./exact/passages.ts";
import type { TreeSource } from "./exact/tree-source.ts";
import { Recording } from "./recording.ts";
import { flawOfOutline, isShallow, isSound, isSource } from "./recording-checks.ts";
import { restoreOutline, type ScopeTable, type StoredOutline, storeOutline } from "./scope-table.ts";
import { outlineOfSightings, type Sighting } from "./sighted-nodes.ts";
import { TwlogEncoder } from "./twlog-encoder.ts";

// A .twlog is JSON lines, of which the first is a header. In version 2, each other is one of the things that
// exact/packer.ts describes: a note is an object with a type; a pattern is {"pattern":[…]}; and a passage is
// [pattern, ticks since the last, microseconds since the last, its numbers…].
// In version 1 each is an event. A transition with no cause or reason is the array [tick, microseconds, uid, from, to],
// and the end of a tick is [tick, microseconds, status].
// A .jsonl has no header: each of its lines has the version, and each transition names its node.

const FORMAT = "tickwood-recording";
/** Of the files that Tickwood opens, only a recording starts so. */
export const RECORDING_MAGIC = "{";
export const LINE_END = /\r\n?|\n/;
export const NOT_A_RECORDING =
  "It is not a recording of Tickwood (.twlog, .jsonl), nor a log of BehaviorTree.CPP 4 (.btlog, .db3).";

/** Fills a recording from the lines of one format. */
interface LineReader {
  /** Takes the JSON of a line. Says whether it was sound, unless it was too malformed even for that. */
  take(data: unknown): boolean;
  finish(): Recording;
}

export function encodeHeader(outline: StoredOutline, startedAt: number, source?: TreeSource): string {
  try {
    return `${JSON.stringify({ format: FORMAT, version: TWLOG_VERSION, startedAt, outline, source })}\n`;
  } catch (cause) {
    throw new Error("The tree's names, ports and source lines are more than the 512 MB that a .twlog holds", { cause });
  }
}

/** A recording as the text of a `.twlog` file. */
export function formatRecording(recording: Recording): string {
  const [outline, scopes] = storeOutline(recording.outline);
  const encoder = new TwlogEncoder(scopes);
  let passage = 0;
  for (const cursor = new Cursor(recording.passages); !cursor.isDone; cursor.next()) {
    const { item, note, tick, time } = cursor;
    if (cursor.passage !== passage) encoder.catchUp();
    passage = cursor.passage;
    if (note === undefined) encoder.step(item, tick, time);
    else encoder.repeat(note, cursor.number, tick, time);
  }
  encoder.catchUp();
  const header = encodeHeader(outline, recording.startedAt, recording.source);
  return header + new TextDecoder().decode(encoder.bytes.subarray(0, encoder.length));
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

interface Header {
  readonly version: number;
  readonly outline: StoredOutline;
  readonly startedAt: number;
  readonly source?: TreeSource;
}

function eventTaker(recording: Recording, scopes: ScopeTable): LineReader["take"] {
  return (data) => {
    const isShort = Array.isArray(data);
    const event = isShort ? decodeShortLine(data) : scopes.expandIn(data as TreeEvent);
    const isTaken = isEvent(event) && isSound(event, recording.outline.nodes.length) && (isShort || isShallow(data));
    if (isTaken) recording.append(event);
    return isTaken;
  };
}

function passageTaker({ passages, outline }: Recording, scopes: ScopeTable): LineReader["take"] {
  let tick = 0;
  let micros = 0;
  function takePassage(line: number[]): boolean {
    if (passages.patterns[line[0]].numberCount !== line.length - 3 || !line.every(Number.isFinite)) return false;
    tick += line[1];
    micros += line[2];
    const isTaken = Number.isSafeInteger(tick) && tick >= 0 && Math.abs(micros / 1000) <= Number.MAX_SAFE_INTEGER;
    if (isTaken) passages.addPassage(line[0], tick, micros / 1000, line, 3, line.length);
    return isTaken;
  }
  const isItem = (item: number): boolean =>
    item === (item | 0) &&
    (item < 0 ? ~item < passages.notes.length : isSound(unpackEntry(item, 0, 0), outline.nodes.length));
  return (data) => {
    if (Array.isArray(data)) return takePassage(data);
    const { pattern, type } = data as { readonly pattern: number[]; readonly type?: unknown };
    if (type === undefined) return pattern.length > 0 && pattern.every(isItem) && passages.addPattern(pattern) >= 0;
    const note = Object.assign({ type, tick: 0, time: 0 }, scopes.expandIn(data)) as Entry;
    return isSound(note, outline.nodes.length) && isShallow(data) && passages.addNote(note) >= 0;
  };
}

function twlogReader(header: Header): LineReader {
  const damaged = (flaw: string) => new Error(`The tree in line 1 is damaged: ${flaw}.`);
  if (!Number.isFinite(header.startedAt)) throw damaged('its "startedAt" is missing or wrong');
  const restored = unlessMalformed(() => restoreOutline(header.outline));
  if (restored === undefined) throw damaged('its "outline" or "scopes" is missing or wrong');
  const [outline, scopes] = restored;
  const flaw = flawOfOutline(outline);
  if (flaw !== undefined) throw damaged(flaw);
  if (header.source !== undefined && !isSource(header.source)) throw damaged('its "source" is wrong');
  const recording = new Recording(outline, header.startedAt);
  recording.source = header.source;
  return { take: (header.version === 1 ? eventTaker : passageTaker)(recording, scopes), finish: () => recording };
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
      if (version !== JSON_LINES_VERSION || !isEvent(event) || !isSound(event, MAX_NODES) || !isShallow(data))
        return false;
      if (event.type === "transition") {
        const known = sightings.get(event.uid);
        if (![id, name, path].every((part) => typeof part === "string") || (known && known.path !== path)) return false;
        if (known === undefined) sightings.set(event.uid, { id, name, path });
        nodeCount = Math.max(nodeCount, event.uid, event.halt?.uid ?? 0);
      }
      if (event.type === "error") nodeCount = Math.max(nodeCount, event.uid);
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
  const latest = isHeader ? TWLOG_VERSION : JSON_LINES_VERSION;
  if (first.version !== 1 && first.version !== latest) {
    const version = JSON.stringify(first.version)?.slice(0, 40);
    throw new Error(
      `It has version ${version} of the format, and this Tickwood reads ${isHeader ? `1 and ${latest}` : latest}.`,
    );
  }
  return [isHeader ? twlogReader(first) : jsonLinesReader(), isHeader];
}

/** Reads a `.twlog` or a `.jsonl`, as its text or its lines. It ends before a line that is not whole or is damaged, and `ending` says so. */
export function parseRecording(lines: Iterable<string>): Recording {
  let reader: LineReader | undefined;
  let number = 0;
  let damaged = 0;
  let flaw: string | undefined;
  for (const untrimmed of typeof lines === "string" ? lines.split(LINE_END) : lines) {
    number++;
    const line = untrimmed.trim();
    if (line === "") continue;
    if (damaged > 0) {
      flaw = `line ${damaged} is damaged, or is of another tree`;
      break;
    }
    let isHeader = false;
    if (reader === undefined) [reader, isHeader] = readerFor(line);
    const { take } = reader;
    if (!isHeader && !unlessMalformed(() => take(JSON.parse(line)))) damaged = number;
  }
  if (reader === undefined) throw new Error("It is empty.");
  const recording = reader.finish();
  if (damaged > 0) recording.cutHere(flaw);
  return recording;
}
