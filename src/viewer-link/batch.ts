// Events on their way to a page: a header, the numbers of moments and writes, a code for each event and each change of
// moment, then JSON for the events that are no steps. Both ends are of one build, and the page imports this file too.

import { packEvent, type TreeEvent } from "../observe/events.ts";
import { hasNumber } from "../observe/exact/entries.ts";

/** The side, and how many numbers and codes there are. */
const HEADER_FIELDS = 3;
/** A code from 0 up is a step. One below this counts down through the list of JSON events. */
const NEXT_MOMENT = -1;

/** Takes events in order. A step costs no object, and nor does a repeated event, since a long recording has millions. */
export interface EventSink {
  /** Of the events that follow. `wall` is the time of day in milliseconds since 1970, or NaN if nobody knows it. */
  moment(tick: number, time: number, wall: number): void;
  step(step: number): void;
  /** An event that is `like` this one but for its moment and, if it writes a number, that number. */
  event(like: TreeEvent, number: number): void;
}

/** Puts one batch together. */
export class BatchWriter implements EventSink {
  private readonly numbers: number[];
  private readonly codes: number[] = [];
  private readonly detailed = new Map<TreeEvent, number>();

  /** `side` is 1 for the second of two runs that are shown side by side. */
  constructor(side = 0) {
    this.numbers = [side, 0, 0];
  }

  get length(): number {
    return this.codes.length;
  }

  moment(tick: number, time: number, wall: number): void {
    this.numbers.push(tick, time, wall);
    this.codes.push(NEXT_MOMENT);
  }

  step(step: number): void {
    this.codes.push(step);
  }

  event(like: TreeEvent, number: number): void {
    const { detailed } = this;
    const index = detailed.get(like) ?? detailed.set(like, detailed.size).size - 1;
    this.codes.push(NEXT_MOMENT - 1 - index);
    if (hasNumber(like)) this.numbers.push(number);
  }

  finish(): Uint8Array {
    const { numbers, codes } = this;
    numbers[1] = numbers.length;
    numbers[2] = codes.length;
    // A page shows previews only.
    const events = Array.from(this.detailed.keys(), (each) => ("exact" in each ? { ...each, exact: undefined } : each));
    const json = new TextEncoder().encode(JSON.stringify(events));
    const codesAt = numbers.length * Float64Array.BYTES_PER_ELEMENT;
    const jsonAt = codesAt + codes.length * Int32Array.BYTES_PER_ELEMENT;
    const bytes = new Uint8Array(jsonAt + json.length);
    new Float64Array(bytes.buffer, 0, numbers.length).set(numbers);
    new Int32Array(bytes.buffer, codesAt, codes.length).set(codes);
    bytes.set(json, jsonAt);
    return bytes;
  }
}

/** A batch of a live tree's events. */
export function encodeBatch(
  events: readonly TreeEvent[],
  wallOf: (event: TreeEvent, index: number) => number,
): Uint8Array {
  const batch = new BatchWriter();
  let last: TreeEvent | undefined;
  for (let index = 0; index < events.length; index++) {
    const event = events[index];
    if (event.tick !== last?.tick || event.time !== last.time)
      batch.moment(event.tick, event.time, wallOf(event, index));
    last = event;
    const step = packEvent(event);
    if (step >= 0) batch.step(step);
    else batch.event(event, event.type === "write" && typeof event.value === "number" ? event.value : 0);
  }
  return batch.finish();
}

export function sideOf(batch: ArrayBuffer): number {
  return new Float64Array(batch, 0, 1)[0];
}

export function readBatch(batch: ArrayBuffer, sink: EventSink): void {
  const [, numberCount, codeCount] = new Float64Array(batch, 0, HEADER_FIELDS);
  const numbers = new Float64Array(batch, 0, numberCount);
  const codes = new Int32Array(batch, numbers.byteLength, codeCount);
  const json = new TextDecoder().decode(new Uint8Array(batch, numbers.byteLength + codes.byteLength));
  const detailed: TreeEvent[] = JSON.parse(json);
  let at = HEADER_FIELDS;
  for (let index = 0; index < codeCount; index++) {
    const code = codes[index];
    if (code >= 0) sink.step(code);
    else if (code === NEXT_MOMENT) sink.moment(numbers[at++], numbers[at++], numbers[at++]);
    else {
      const like = detailed[NEXT_MOMENT - 1 - code];
      sink.event(like, hasNumber(like) ? numbers[at++] : 0);
    }
  }
}
