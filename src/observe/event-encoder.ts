import { packEvent, type TreeEvent, unpackEvent } from "./events.ts";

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
    this.text(this.encode(unpackEvent(step, tick, time)));
  }

  /** An event like `earlier`, but for its moment and this number: a write's value, or a transition's step. */
  repeat(earlier: TreeEvent, number: number, tick: number, time: number): void {
    if (earlier.type === "write") this.event({ ...earlier, tick, time, value: number });
    else this.event({ ...earlier, ...unpackEvent(number, tick, time) });
  }

  event(event: TreeEvent): void {
    const step = packEvent(event);
    if (step >= 0) this.step(step, event.tick, event.time);
    else this.text(this.encode(event));
  }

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
