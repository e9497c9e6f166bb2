import { type TreeEvent, unpackEvent } from "./events.ts";
import { type Entry, isCueStep, isEvent, packEntry, repeatEntry } from "./exact/entries.ts";

/** Makes a file's bytes of events: what `encode` makes of each, unless a subclass has a quicker way. */
export class EventEncoder {
  /** What is ready for the file, up to `length`. */
  bytes = new Uint8Array(2 ** 16);
  length = 0;
  protected view = new DataView(this.bytes.buffer);
  private readonly utf8 = new TextEncoder();
  private readonly encode: (event: TreeEvent) => string;
  readonly footer: () => string;

  constructor(encode: (event: TreeEvent) => string, footer = () => "") {
    this.encode = encode;
    this.footer = footer;
  }

  step(step: number, tick: number, time: number): void {
    if (!isCueStep(step)) this.text(this.encode(unpackEvent(step, tick, time)));
  }

  /** An entry like `earlier`, but for its moment and, if it has one, its number. */
  repeat(earlier: Entry, number: number, tick: number, time: number): void {
    this.event(repeatEntry(earlier, number, tick, time));
  }

  event(entry: Entry): void {
    const step = packEntry(entry);
    if (step >= 0) this.step(step, entry.tick, entry.time);
    else if (isEvent(entry)) this.text(this.encode(entry));
  }

  /** Makes the bytes of what it has held back. */
  catchUp(): void {}

  text(text: string): void {
    this.reserve(text.length * 3);
    this.length += this.utf8.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  /** The file has taken the bytes. */
  clear(): void {
    this.length = 0;
  }

  protected reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const { bytes } = this;
    this.bytes = new Uint8Array(2 * (bytes.length + count));
    this.view = new DataView(this.bytes.buffer);
    this.bytes.set(bytes);
  }
}
