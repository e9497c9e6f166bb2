// A .btlog is the magic text, a version byte, the tree's XML after its length, the time at which it began, and then
// transitions. Numbers are little-endian.

import { TRANSITION_BYTES, TransitionReader, unpackTransition } from "./btcpp-transitions.ts";
import { fromBtcppXml, toBtcppXml } from "./btcpp-xml.ts";
import type { Outline } from "./outline.ts";
import { Recording } from "./recording.ts";

export const BTLOG_MAGIC = "BTCPP4-FileLogger2";
const VERSION = 1;
const VERSION_AT = BTLOG_MAGIC.length;
const LENGTH_AT = VERSION_AT + 1;
const XML_AT = LENGTH_AT + 4;
const TIME_BYTES = 8;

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

/** Reads a `.btlog` of BehaviorTree.CPP or of Tickwood, up to its last whole record. */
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
  let latest = 0;
  for (; offset + TRANSITION_BYTES <= bytes.length; offset += TRANSITION_BYTES) {
    const { micros, uid, status } = unpackTransition(view, offset);
    // Its clock may be set back while it logs, even to before the start, which wraps around.
    if (micros > latest && micros < 2 ** 47) latest = micros;
    const event = reader.read(uid, status, latest / 1000);
    if (event !== undefined) recording.append(event);
    // A power cut can leave zeros at the end of a file.
    else if (bytes.subarray(offset + TRANSITION_BYTES - 2).every((byte) => byte === 0)) break;
    else throw new Error(`It is damaged at byte ${offset}. Cut it there to read what comes before.`);
  }
  recording.cutOff = offset < bytes.length;
  return recording;
}
