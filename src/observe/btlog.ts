// A .btlog is the magic text, a version byte, the tree's XML after its length, the time at which it began, and then
// transitions. Numbers are little-endian.

import { markEnd, TRANSITION_BYTES, TransitionReader, unpackTransition } from "./btcpp-transitions.ts";
import { fromBtcppXml, toBtcppXml } from "./btcpp-xml.ts";
import type { Outline } from "./outline.ts";
import { Recording } from "./recording.ts";

export const BTLOG_MAGIC = "BTCPP4-FileLogger2";
const VERSION = 1;
const VERSION_AT = BTLOG_MAGIC.length;
const LENGTH_AT = VERSION_AT + 1;
const XML_AT = LENGTH_AT + 4;
const TIME_BYTES = 8;
const TIME_WRAPS_AT = 2 ** 48;
/**
 * On Windows and macOS, the start is by the wall clock and a transition by one that counts from boot, so their
 * difference means nothing. A first transition that is further than this from the start is taken to be at it.
 */
const LONGEST_WAIT_MICROS = 7 * 24 * 3600e6;

/** The time between two stamps of six bytes, which may be negative. */
const since = (origin: number, micros: number) =>
  ((micros - origin + 1.5 * TIME_WRAPS_AT) % TIME_WRAPS_AT) - TIME_WRAPS_AT / 2;

export function btlogHeader(outline: Outline, startedAt: number): Uint8Array {
  const xml = new TextEncoder().encode(toBtcppXml(outline));
  const bytes = new Uint8Array(XML_AT + xml.length + TIME_BYTES);
  const view = new DataView(bytes.buffer);
  new TextEncoder().encodeInto(BTLOG_MAGIC, bytes);
  view.setUint8(VERSION_AT, VERSION);
  view.setUint32(LENGTH_AT, xml.length, true);
  bytes.set(xml, XML_AT);
  view.setBigInt64(XML_AT + xml.length, BigInt(startedAt * 1000), true);
  return bytes;
}

/** Reads a `.btlog` of BehaviorTree.CPP or of Tickwood, up to its last whole record or its first damaged one. */
export function parseBtlog(bytes: Uint8Array): Recording {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = (start: number, end: number) => new TextDecoder().decode(bytes.subarray(start, end));
  if (text(0, VERSION_AT) !== BTLOG_MAGIC) throw new Error("It is not a .btlog.");
  const xmlEnd = bytes.length < XML_AT ? Infinity : XML_AT + view.getUint32(LENGTH_AT, true);
  if (xmlEnd + TIME_BYTES > bytes.length) throw new Error("It is cut off within its tree.");
  if (bytes[VERSION_AT] !== VERSION) {
    throw new Error(`It has version ${bytes[VERSION_AT]} of the format, and Tickwood reads ${VERSION}.`);
  }

  const tree = fromBtcppXml(text(XML_AT, xmlEnd));
  const reader = new TransitionReader(tree);
  const recording = new Recording(tree.outline, Number(view.getBigInt64(xmlEnd, true)) / 1000);
  let offset = xmlEnd + TIME_BYTES;
  const hasAny = offset + TRANSITION_BYTES <= bytes.length;
  const first = hasAny ? unpackTransition(view, offset).micros : 0;
  const origin = Math.abs(since(0, first)) > LONGEST_WAIT_MICROS ? first : 0;
  let latest = 0;
  let isDamaged = false;
  for (; offset + TRANSITION_BYTES <= bytes.length; offset += TRANSITION_BYTES) {
    const { micros, uid, status } = unpackTransition(view, offset);
    // Its clock may be set back while it logs, even to before the start.
    latest = Math.max(latest, since(origin, micros));
    const event = reader.read(uid, status, latest / 1000);
    if (event === undefined) {
      // A power cut can leave zeros at the end of a file.
      isDamaged = bytes.subarray(offset + TRANSITION_BYTES - 2).some((byte) => byte !== 0);
      break;
    }
    recording.append(event);
  }
  if (offset < bytes.length) markEnd(recording, `The log is ${isDamaged ? "damaged" : "cut off"} at byte ${offset}`);
  return recording;
}
