// Events on their way to a page: a count, three doubles an event, then JSON for what the numbers cannot hold.
// Both ends are of one build, and the page imports this file too.

import { codeOf, STATUSES } from "../model/status.ts";
import type { TreeEvent } from "../observe/events.ts";

const FIELDS = 3;
const HEADER_BYTES = 8;
/** The first number is `uid * 64 + from * 8 + to`. With uid 0 it is a tick's end, and this says "see the JSON". */
const DETAILED = -1;

export function encodeBatch(events: readonly TreeEvent[]): Uint8Array {
  const numbers = new Float64Array(1 + events.length * FIELDS);
  const detailed: TreeEvent[] = [];
  numbers[0] = events.length;
  let at = 1;
  for (const event of events) {
    if (event.type === "tick") numbers[at] = codeOf(event.status);
    else if (event.type === "transition" && event.halt === undefined && event.reason === undefined) {
      numbers[at] = event.uid * 64 + codeOf(event.from) * 8 + codeOf(event.to);
    } else {
      numbers[at] = DETAILED;
      detailed.push(event);
    }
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
    const code = numbers[at];
    const tick = numbers[at + 1];
    const time = numbers[at + 2];
    const to = STATUSES[code & 7];
    if (code === DETAILED) listener(detailed[next++]);
    else if (code < 64) listener({ type: "tick", tick, time, status: to });
    else listener({ type: "transition", tick, time, uid: code >> 6, from: STATUSES[(code >> 3) & 7], to });
  }
}
