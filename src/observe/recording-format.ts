import { STATUSES } from "../model/status.ts";
import type { TreeEvent } from "./events.ts";
import type { Outline } from "./outline.ts";
import { Recording } from "./recording.ts";
import { TwlogEncoder } from "./twlog-encoder.ts";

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

/** A recording as the text of a `.twlog` file. */
export function formatRecording(recording: Recording): string {
  const encoder = new TwlogEncoder();
  for (const event of recording) encoder.event(event);
  return (
    encodeHeader(recording.outline, recording.startedAt) +
    new TextDecoder().decode(encoder.bytes.subarray(0, encoder.length))
  );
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
