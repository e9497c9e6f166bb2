import { fromOf, STATUSES, subjectOf, toOf } from "../model/status.ts";
import type { TreeEvent } from "./events.ts";
import { packEvent } from "./events.ts";
import type { Outline } from "./outline.ts";
import { Recording } from "./recording.ts";

// A recording is JSON lines: a header, then an event a line. A transition with no cause or reason is the array
// [tick, microseconds, uid, from, to], and the end of a tick is [tick, microseconds, status].

const FORMAT = "tickwood-recording";
const VERSION = 1;
/** Of the files that Tickwood opens, only a recording starts so. */
export const RECORDING_MAGIC = "{";
export const NOT_A_RECORDING =
  "It is not a recording of Tickwood (.twlog), nor a log of BehaviorTree.CPP 4 (.btlog, .db3).";

export function encodeHeader(outline: Outline, startedAt: number): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, startedAt, outline })}\n`;
}

const [OPEN, COMMA, CLOSE, NEWLINE, ZERO] = Array.from("[,]\n0", (character) => character.charCodeAt(0));

/** Writes a whole number and a comma. Returns where they end. */
function putNumber(view: DataView, offset: number, value: number): number {
  let end = offset;
  if (value >>> 0 === value) {
    let rest = value >>> 0;
    for (let limit = 1; limit === 1 || limit <= rest; limit *= 10) end++;
    for (let at = end - 1; at >= offset; at--) {
      const tens = (rest / 10) >>> 0;
      view.setUint8(at, ZERO + rest - tens * 10);
      rest = tens;
    }
  } else
    for (const text = String(value); end - offset < text.length; end++)
      view.setUint8(end, text.charCodeAt(end - offset));
  view.setUint8(end, COMMA);
  return end + 1;
}

/** Writes the lines of some steps as bytes, since that is most of a log's cost. Returns where they end. */
export function putSteps(
  view: DataView,
  offset: number,
  steps: Int32Array,
  start: number,
  end: number,
  tick: number,
  time: number,
): number {
  view.setUint8(offset, OPEN);
  const shared = putNumber(view, putNumber(view, offset + 1, tick), Math.round(time * 1000)) - offset;
  let next = offset;
  for (let index = start; index < end; index++) {
    const step = steps[index];
    if (index > start) for (let at = 0; at < shared; at += 4) view.setUint32(next + at, view.getUint32(offset + at));
    next += shared;
    if (subjectOf(step) > 0) next = putNumber(view, putNumber(view, next, subjectOf(step)), fromOf(step));
    view.setUint8(next++, ZERO + toOf(step));
    view.setUint8(next++, CLOSE);
    view.setUint8(next++, NEWLINE);
  }
  return next;
}

const line = new Uint8Array(80);
const lineView = new DataView(line.buffer);
const single = new Int32Array(1);

export function encodeEvent(event: TreeEvent): string {
  single[0] = packEvent(event);
  if (single[0] < 0) return `${JSON.stringify(event)}\n`;
  return String.fromCharCode(...line.subarray(0, putSteps(lineView, 0, single, 0, 1, event.tick, event.time)));
}

/** A recording as the text of a `.twlog` file. */
export function formatRecording(recording: Recording): string {
  return encodeHeader(recording.outline, recording.startedAt) + Array.from(recording, encodeEvent).join("");
}

function decodeEvent(line: string): TreeEvent {
  const data = JSON.parse(line);
  if (!Array.isArray(data)) return data;
  const [tick, micros, third, from, to] = data;
  const time = micros / 1000;
  if (data.length === 3) return { type: "tick", tick, time, status: STATUSES[third] };
  return { type: "transition", tick, time, uid: third, from: STATUSES[from], to: STATUSES[to] };
}

const isText = (value: unknown) => typeof value === "string";

function isSound(event: TreeEvent, { nodes }: Outline): boolean {
  if (typeof event.tick !== "number" || !Number.isFinite(event.time)) return false;
  switch (event.type) {
    case "transition":
      return (
        nodes[event.uid - 1]?.uid === event.uid &&
        STATUSES.includes(event.from) &&
        STATUSES.includes(event.to) &&
        (event.halt === undefined || isText(event.halt.message)) &&
        (event.reason === undefined || isText(event.reason))
      );
    case "tick":
      return STATUSES.includes(event.status);
    case "write":
      return isText(event.scope) && isText(event.key);
    default:
      return event.type === "loss" && typeof event.count === "number";
  }
}

function isOutline({ id, nodes, models }: Outline): boolean {
  return (
    isText(id) &&
    nodes.length > 0 &&
    models.every((model) => isText(model.id) && model.ports.every(({ name }) => isText(name))) &&
    nodes.every(
      (node, index) =>
        node.uid === index + 1 &&
        (index === 0 ? node.parent === 0 : node.parent <= index && nodes[node.parent - 1] !== undefined) &&
        [node.id, node.name, node.category, node.scope].every(isText) &&
        node.attributes.every(([name, text]) => isText(name) && isText(text)),
    )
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

function decodeHeader(line: string): Recording {
  const header = unlessMalformed(() => JSON.parse(line));
  if (header?.format !== FORMAT) {
    const isOurs = header === undefined && line.includes(FORMAT);
    throw new Error(isOurs ? "It is cut off or damaged within its tree, in line 1." : NOT_A_RECORDING);
  }
  if (header.version !== VERSION) {
    throw new Error(
      `It has version ${JSON.stringify(header.version)} of the format, and this Tickwood reads ${VERSION}.`,
    );
  }
  if (!unlessMalformed(() => isOutline(header.outline))) throw new Error("The tree in line 1 is damaged.");
  return new Recording(header.outline, Number(header.startedAt));
}

/** Reads the lines of a `.twlog` file. A last line that is not whole is left out, and sets `cutOff`. */
export function parseRecording(lines: Iterable<string>): Recording {
  let recording: Recording | undefined;
  let number = 0;
  let damaged = 0;
  for (const line of lines) {
    number++;
    if (line.trim() === "") continue;
    if (damaged > 0) throw new Error(`Line ${damaged} is damaged. Remove it to read the rest.`);
    if (recording === undefined) {
      recording = decodeHeader(line);
      continue;
    }
    const { outline } = recording;
    const event = unlessMalformed(() => decodeEvent(line));
    if (event !== undefined && unlessMalformed(() => isSound(event, outline))) recording.append(event);
    else damaged = number;
  }
  if (recording === undefined) throw new Error("It is empty.");
  recording.cutOff = damaged > 0;
  return recording;
}
