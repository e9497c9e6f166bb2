// Events on their way to a page: a count, three doubles an event, then JSON for those that are no steps.
// Both ends are of one build, and the page imports this file too.

import { packEvent, type TreeEvent, unpackEvent } from "../observe/events.ts";

const FIELDS = 3;
const HEADER_BYTES = 8;

export function encodeBatch(events: readonly TreeEvent[]): Uint8Array {
  const numbers = new Float64Array(1 + events.length * FIELDS);
  const detailed: TreeEvent[] = [];
  numbers[0] = events.length;
  let at = 1;
  for (const event of events) {
    numbers[at] = packEvent(event);
    if (numbers[at] < 0) detailed.push(event);
    numbers[at + 1] = event.tick;
    numbers[at + 2] = event.time;
    at += FIELDS;
  }
  const json = new TextEncoder().encode(JSON.stringify(detailed));
  const bytes = new Uint8Array(numbers.byteLength + json.length);
  bytes.set(new Uint8Array(numbers.buffer));
  bytes.set(json, numbers.byteLength);
  return bytes;
}

export function decodeBatch(buffer: ArrayBuffer, listener: (event: TreeEvent) => void): void {
  const [count] = new Float64Array(buffer, 0, 1);
  const numbers = new Float64Array(buffer, HEADER_BYTES, count * FIELDS);
  const json = new TextDecoder().decode(new Uint8Array(buffer, HEADER_BYTES + numbers.byteLength));
  const detailed: TreeEvent[] = JSON.parse(json);
  let next = 0;
  for (let at = 0; at < numbers.length; at += FIELDS) {
    listener(numbers[at] < 0 ? detailed[next++] : unpackEvent(numbers[at], numbers[at + 1], numbers[at + 2]));
  }
}
