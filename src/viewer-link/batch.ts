// Events on their way to a page: a header, three doubles for each moment, a code for each event and each change of
// moment, then JSON for the events that are no steps. Both ends are of one build, and the page imports this file too.

import { packEvent, type TreeEvent, unpackEvent } from "../observe/events.ts";

/** The side, and how many moments and codes there are. */
const HEADER_FIELDS = 3;
const MOMENT_FIELDS = 3;
/** The codes that are no steps. `packEvent` gives the first. */
const DETAILED = -1;
const NEXT_MOMENT = -2;

/** Takes a batch apart. Steps cost no object, since a long recording has millions. */
export interface BatchReader {
  /** Of the events that follow. `wall` is the time of day in milliseconds since 1970, or NaN if nobody knows it. */
  moment(tick: number, time: number, wall: number): void;
  step(step: number): void;
  event(event: TreeEvent): void;
}

/** `side` is 1 for the second of two runs that are shown side by side. */
export function encodeBatch(
  events: readonly TreeEvent[],
  wallOf: (event: TreeEvent, index: number) => number,
  side = 0,
): Uint8Array {
  const numbers = [side, 0, 0];
  const codes = new Int32Array(events.length * 2);
  const detailed: TreeEvent[] = [];
  let count = 0;
  let tick = -1;
  let time = 0;
  for (let index = 0; index < events.length; index++) {
    const event = events[index];
    if (event.tick !== tick || event.time !== time) {
      ({ tick, time } = event);
      numbers.push(tick, time, wallOf(event, index));
      codes[count++] = NEXT_MOMENT;
    }
    const step = packEvent(event);
    codes[count++] = step;
    // A page shows previews only.
    if (step === DETAILED) detailed.push("exact" in event ? { ...event, exact: undefined } : event);
  }
  numbers[1] = (numbers.length - HEADER_FIELDS) / MOMENT_FIELDS;
  numbers[2] = count;
  const json = new TextEncoder().encode(JSON.stringify(detailed));
  const codesAt = numbers.length * Float64Array.BYTES_PER_ELEMENT;
  const jsonAt = codesAt + count * Int32Array.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array(jsonAt + json.length);
  new Float64Array(bytes.buffer, 0, numbers.length).set(numbers);
  new Int32Array(bytes.buffer, codesAt, count).set(codes.subarray(0, count));
  bytes.set(json, jsonAt);
  return bytes;
}

export function sideOf(batch: ArrayBuffer): number {
  return new Float64Array(batch, 0, 1)[0];
}

export function readBatch(batch: ArrayBuffer, reader: BatchReader): void {
  const [, moments, count] = new Float64Array(batch, 0, HEADER_FIELDS);
  const numbers = new Float64Array(batch, 0, HEADER_FIELDS + moments * MOMENT_FIELDS);
  const codes = new Int32Array(batch, numbers.byteLength, count);
  const json = new TextDecoder().decode(new Uint8Array(batch, numbers.byteLength + codes.byteLength));
  const detailed: TreeEvent[] = JSON.parse(json);
  let next = 0;
  let at = HEADER_FIELDS;
  for (let index = 0; index < count; index++) {
    const code = codes[index];
    if (code === NEXT_MOMENT) reader.moment(numbers[at++], numbers[at++], numbers[at++]);
    else if (code === DETAILED) reader.event(detailed[next++]);
    else reader.step(code);
  }
}

/** As `readBatch`, with an object for every event. */
export function decodeBatch(batch: ArrayBuffer, listener: (event: TreeEvent) => void): void {
  let now = { tick: 0, time: 0 };
  readBatch(batch, {
    moment(tick, time) {
      now = { tick, time };
    },
    step: (step) => listener(unpackEvent(step, now.tick, now.time)),
    event: listener,
  });
}
