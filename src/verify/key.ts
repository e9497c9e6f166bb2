import { DEEPEST, isPlain } from "../model/plain-data.ts";

// What kind of value follows.
const NOTHING = 0;
const COUNT = 1;
const NUMBERED = 2;
const PLAIN = 3;

const BYTES_A_VALUE = 60;

/** Bytes that tell one state from another: equal for equal values, and different for all others. It is reused. */
export class Key {
  bytes = new Uint8Array(32);
  length = 0;
  /** What the clocks may read, if any run. A state with higher bounds can do all that one with lower bounds can. */
  bounds: readonly number[] | undefined;
  /** A number for each value that has been met. What is not plain data equals only itself. */
  private readonly numbers: Map<unknown, number>;
  /** The memory that those values take, and the most that it may be. */
  readonly room: { bytes: number; most: number };

  /** Keys that are compared or joined must be of one `family`. */
  constructor(family?: Key) {
    this.numbers = family?.numbers ?? new Map();
    this.room = family?.room ?? { bytes: 0, most: Infinity };
  }

  clear(): this {
    this.length = 0;
    this.bounds = undefined;
    return this;
  }

  /** A whole number below 2³¹, in seven bits a byte. */
  count(count: number): void {
    if (this.length + 5 > this.bytes.length) {
      const { bytes } = this;
      this.bytes = new Uint8Array(bytes.length * 2);
      this.bytes.set(bytes);
    }
    let rest = count;
    for (; rest > 127; rest >>= 7) this.bytes[this.length++] = 128 | (rest & 127);
    this.bytes[this.length++] = rest;
  }

  value(value: unknown, depth = 0): void {
    if (value === undefined) this.count(NOTHING);
    else if (typeof value === "number" && (value & 0xfffffff) === value) this.count((value << 2) | COUNT);
    else if (typeof value === "object" && value !== null && isPlain(value) && depth <= DEEPEST) {
      this.count(((Array.isArray(value) ? value.length + 1 : 0) << 2) | PLAIN);
      for (const name in value) {
        this.value(name);
        this.value(value[name as never], depth + 1);
      }
      this.count(NOTHING);
    } else this.count((this.numberOf(value) << 2) | NUMBERED);
  }

  private numberOf(value: unknown): number {
    const { numbers, room } = this;
    const bytes = BYTES_A_VALUE + (typeof value === "string" ? 2 * value.length : 0);
    // Joined text takes its full size only once it is looked up. The search ends here, so any new number will do.
    const held = room.bytes + bytes > room.most ? {} : value;
    const known = numbers.get(held);
    if (known !== undefined) return known;
    room.bytes += bytes;
    return numbers.set(held, numbers.size).size - 1;
  }

  append({ bytes, length }: Key): void {
    this.count(length);
    for (let index = 0; index < length; index++) this.count(bytes[index]);
  }

  /** Makes the bounds part of the bytes, so that only equal ones merge. */
  sealBounds(): this {
    for (const bound of this.bounds ?? []) this.value(bound);
    this.bounds = undefined;
    return this;
  }

  get text(): string {
    return this.bytes.subarray(0, this.length).join();
  }

  /** The key of one value, as text. */
  textOf(value: unknown): string {
    this.clear().value(value);
    return this.text;
  }
}
