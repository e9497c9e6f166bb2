import { narrow } from "./rosbridge/codec.ts";
import type { Message } from "./transport.ts";

// ROS 2's serialized form. A codec is made once for a type, since a path has thousands of poses and comes often.

/** One field of a message type. */
export interface Field {
  readonly name: string;
  /** A primitive's name, or the fields of a nested message. */
  readonly type: string | readonly Field[];
  /** Present for an array: its fixed length, or `"any"`. */
  readonly length?: number | "any" | undefined;
  readonly fallback?: unknown;
}

/** Values are aligned from the end of this. */
const HEADER = [0, 1, 0, 0];

class Cursor {
  bytes: Uint8Array;
  view: DataView;
  at = HEADER.length;
  readonly isLittle: boolean;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.isLittle = (bytes[1] & 1) === 1;
  }

  /** Passes `count` values of `size` bytes, and gives their offset. */
  take(size: number, count = 1): number {
    const start = this.at + ((HEADER.length - this.at) & (size - 1));
    this.at = start + size * count;
    return start;
  }

  /** As `take`, and makes room. It may replace `view`. */
  claim(size: number, count = 1): number {
    const start = this.take(size, count);
    if (this.at > this.bytes.length) {
      const larger = new Uint8Array(2 * this.at);
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }
}

interface Coder {
  read(cursor: Cursor): unknown;
  /** `undefined` is the type's blank value. */
  write(cursor: Cursor, value: unknown): void;
}

function refuse(name: string, expected: string, value: unknown): never {
  throw new TypeError(`the field ${name} takes ${expected}, not ${typeof value === "object" ? "an object" : value}`);
}

const NUMBERS: Record<string, string> = {
  ...{ byte: "Uint8", char: "Uint8", uint8: "Uint8", int8: "Int8", uint16: "Uint16", int16: "Int16" },
  ...{ uint32: "Uint32", int32: "Int32", uint64: "BigUint64", int64: "BigInt64", float32: "Float32" },
};

function numberCoder(name: string, type: string): Coder {
  const kind = NUMBERS[type];
  const size = Number(/\d+/.exec(kind)?.[0]) / 8;
  const get = DataView.prototype[`get${kind}` as "getUint32"];
  const set = DataView.prototype[`set${kind}` as "setUint32"];
  const isBig = size === 8;
  const isWhole = type !== "float32";
  return {
    read(cursor) {
      const value = get.call(cursor.view, cursor.take(size), cursor.isLittle);
      return isBig ? narrow(value as never) : value;
    },
    write(cursor, value = 0) {
      const isNumber = typeof value === "number" && (!isWhole || Number.isInteger(value));
      if (!isNumber && typeof value !== "bigint") refuse(name, type, value);
      const exact = (isBig ? BigInt(value as number) : Number(value)) as number;
      const at = cursor.claim(size);
      set.call(cursor.view, at, exact, true);
      if (isWhole && get.call(cursor.view, at, true) !== exact) refuse(name, type, value);
    },
  };
}

const doubleCoder = (name: string): Coder => ({
  read: (cursor) => cursor.view.getFloat64(cursor.take(8), cursor.isLittle),
  write(cursor, value = 0) {
    const at = cursor.claim(8);
    cursor.view.setFloat64(at, typeof value === "number" ? value : refuse(name, "a number", value), true);
  },
});

const boolCoder = (name: string): Coder => ({
  read: (cursor) => cursor.bytes[cursor.take(1)] !== 0,
  write(cursor, value = false) {
    const at = cursor.claim(1);
    cursor.bytes[at] = typeof value === "boolean" ? Number(value) : refuse(name, "a boolean", value);
  },
});

const COUNT = numberCoder("length", "uint32");

/** The poses of a path all name one frame, so the last text is kept in both its forms. */
function textCoder(name: string): Coder {
  let text = "";
  let utf8 = new Uint8Array(0);
  return {
    read(cursor) {
      const size = COUNT.read(cursor) as number;
      const at = cursor.take(1, size);
      let isSame = size - 1 === utf8.length;
      for (let index = 0; isSame && index < utf8.length; index++) isSame = utf8[index] === cursor.bytes[at + index];
      if (isSame) return text;
      utf8 = new Uint8Array(cursor.bytes.subarray(at, at + Math.max(size - 1, 0)));
      text = new TextDecoder().decode(utf8);
      return text;
    },
    write(cursor, value = "") {
      if (value !== text) {
        text = typeof value === "string" ? value : refuse(name, "text", value);
        utf8 = new TextEncoder().encode(text);
      }
      COUNT.write(cursor, utf8.length + 1);
      const at = cursor.claim(1, utf8.length + 1);
      for (let index = 0; index < utf8.length; index++) cursor.bytes[at + index] = utf8[index];
    },
  };
}

function arrayCoder({ name, type, length }: Field, item: Coder): Coder {
  const isBytes = typeof type === "string" && NUMBERS[type] === "Uint8";
  return {
    read(cursor) {
      const count = length === "any" ? (COUNT.read(cursor) as number) : (length as number);
      const at = isBytes ? cursor.take(1, count) : 0;
      if (isBytes) return new Uint8Array(cursor.bytes.subarray(at, at + count));
      const items: unknown[] = [];
      while (items.length < count) items.push(item.read(cursor));
      return items;
    },
    write(cursor, value = length === "any" ? [] : Array(length)) {
      const items = (Array.isArray(value) || ArrayBuffer.isView(value) ? value : refuse(name, "an array", value)) as [];
      if (length === "any") COUNT.write(cursor, items.length);
      else if (items.length !== length) refuse(name, `${length} items`, items.length);
      for (let index = 0; index < items.length; index++) item.write(cursor, items[index]);
    },
  };
}

function messageCoder(name: string, fields: readonly Field[]): Coder {
  const coders = fields.map(coderOf);
  const blank = Object.fromEntries(fields.map((field) => [field.name, undefined]));
  return {
    read(cursor) {
      const message: Message = { ...blank };
      // A message with no fields still has a byte.
      if (fields.length === 0) cursor.take(1);
      for (let index = 0; index < fields.length; index++) message[fields[index].name] = coders[index].read(cursor);
      return message;
    },
    write(cursor, value = blank) {
      if (typeof value !== "object" || value === null) refuse(name, "a message", value);
      if (fields.length === 0) cursor.claim(1);
      for (let index = 0; index < fields.length; index++) {
        coders[index].write(cursor, (value as Message)[fields[index].name] ?? fields[index].fallback);
      }
    },
  };
}

const OTHERS: Record<string, typeof numberCoder> = { float64: doubleCoder, bool: boolCoder, string: textCoder };

function coderOf(field: Field): Coder {
  const { name, type } = field;
  const item = typeof type === "string" ? (OTHERS[type] ?? numberCoder)(name, type) : messageCoder(name, type);
  return field.length === undefined ? item : arrayCoder(field, item);
}

/** Middlewares disagree on how wide text is serialized. */
export function canCode(fields: readonly Field[]): boolean {
  return fields.every(({ type }) => (typeof type === "string" ? type in OTHERS || type in NUMBERS : canCode(type)));
}

/** Reads and writes the messages of one type. `write` throws if a value does not fit its field. */
export interface Codec {
  read(bytes: Uint8Array): Message;
  write(message: object): Uint8Array;
}

export function codecOf(fields: readonly Field[]): Codec {
  const coder = messageCoder("message", fields);
  let lastSize = 64;
  return {
    read: (bytes) => coder.read(new Cursor(bytes)) as Message,
    write(message) {
      const bytes = new Uint8Array(lastSize);
      bytes.set(HEADER);
      const cursor = new Cursor(bytes);
      coder.write(cursor, message);
      lastSize = cursor.at;
      return cursor.bytes.subarray(0, cursor.at);
    },
  };
}
