import { decode, Encoder, type Json, type Obstacle } from "../blackboard/value-codec.ts";
import { Blueprint } from "../compile/blueprint.ts";
import { SnapshotError } from "../define/errors.ts";
import { describeThrown, remakeThrown, type Thrown } from "./errors.ts";

/** Deeper values would overflow the stack of whoever stringifies them. */
export const MAX_NESTING = 1000;
const MOST_OBJECTS = 5_000_000;

/** How the instances of one class are taken apart, and made again. */
interface Kind<Value = never, Parts = never> {
  parts(value: Value): unknown;
  make(parts: Parts): unknown;
}

const BYTES_AT_ONCE = 8192;

function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + BYTES_AT_ONCE) as never);
  }
  return btoa(text);
}

function fromBase64(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

const bytesOf = (view: ArrayBufferView): string =>
  toBase64(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));

const KINDS: Readonly<Record<string, Kind>> = {
  Date: {
    parts: (date: Date) => date.toJSON(),
    make: (text: string | null) => new Date(text ?? Number.NaN),
  },
  Map: { parts: (map: Map<unknown, unknown>) => [...map], make: (pairs: [unknown, unknown][]) => new Map(pairs) },
  Set: { parts: (set: Set<unknown>) => [...set], make: (items: unknown[]) => new Set(items) },
  RegExp: {
    parts: ({ source, flags, lastIndex }: RegExp) => [source, flags, lastIndex],
    make: ([source, flags, lastIndex]: [string, string, number]) =>
      Object.assign(new RegExp(source, flags), { lastIndex }),
  },
  URL: { parts: String, make: (text: string) => new URL(text) },
  ArrayBuffer: { parts: (buffer: ArrayBuffer) => toBase64(new Uint8Array(buffer)), make: fromBase64 },
  // A browser has none, and gets the bytes.
  Buffer: {
    parts: bytesOf,
    make: (text: string) => globalThis.Buffer?.from(fromBase64(text)) ?? new Uint8Array(fromBase64(text)),
  },
};
const ALL = { field: () => true, thrown: () => true };
const ERRORS: Kind = {
  parts: (error: Error) => describeThrown(error, ALL),
  make: (parts: Thrown) => remakeThrown(parts),
};

function kindOf(name: string): Kind | undefined {
  if (Object.hasOwn(KINDS, name)) return KINDS[name];
  if (/^(Type|Range|Syntax|Reference|Eval|URI)?Error$/.test(name)) return ERRORS;
  if (!/^((Big)?(Int|Uint|Float)(8|8Clamped|16|32|64)Array|DataView)$/.test(name)) return undefined;
  return { parts: bytesOf, make: (text: string) => new (globalThis as never as Views)[name](fromBase64(text)) };
}

type Views = Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>;

/** Classes go by name, since a sandbox has its own. This tells JavaScript's from a user's of the same name. */
function isGenuine(value: object, name: string): boolean {
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return tag === (name === "Buffer" ? "Uint8Array" : name.endsWith("Error") ? "Error" : name);
}

const classOf = (value: object): string => Object.getPrototypeOf(value)?.constructor?.name || "a class";

/** Writes a value so that it comes back the same, or throws. */
export class ValueWriter extends Encoder {
  /** The blueprints that it has met. A value holds only an index into these. */
  readonly plans = new Map<Blueprint<never>, number>();
  private owner: () => string = String;

  constructor() {
    super(MAX_NESTING, MOST_OBJECTS);
  }

  /** An error names `owner`, and the way to the value. */
  write(value: unknown, owner: () => string): Json {
    this.owner = owner;
    this.way.length = 0;
    return this.encode(value);
  }

  /** For a record of our own, in which `undefined` is no field. */
  writeRecord<Fields extends object>(record: Fields, owner: () => string): Fields {
    this.owner = owner;
    this.way.length = 0;
    const written: Record<string, Json> = {};
    for (const key in record) if (record[key] !== undefined) written[key] = this.inside(key, record[key]);
    return written as Fields;
  }

  indexOf(plan: Blueprint<never>): number {
    if (!this.plans.has(plan)) this.plans.set(plan, this.plans.size);
    return this.plans.get(plan) as number;
  }

  protected field(object: Record<string, unknown>, key: string): unknown {
    return object[key];
  }

  protected override object(value: object): Json {
    if (Array.isArray(value)) return this.items(value);
    const prototype = Object.getPrototypeOf(value);
    if (prototype === null) return { $: "dictionary", value: this.encode({ ...value }) };
    if (prototype === Object.prototype || Object.getPrototypeOf(prototype) === null) return this.fields(value);
    if (value instanceof Blueprint) return { $: "plan", value: this.indexOf(value) };
    const name = classOf(value);
    const kind = kindOf(name);
    if (kind === undefined || !isGenuine(value, name)) return this.blocked(value, "kind");
    return { $: name, value: this.encode(kind.parts(value as never)) };
  }

  protected blocked(value: unknown, obstacle: Obstacle): never {
    const where = this.way.length === 0 ? "" : ` at ${this.way.join(".")}`;
    const loss = {
      kind: `${typeof value === "object" ? `an instance of ${classOf(value as object)}` : `a ${typeof value}`}${where}`,
      cycle: `a cycle${where}`,
      depth: `more than ${MAX_NESTING} levels`,
      size: `objects past the limit of ${MOST_OBJECTS} in all`,
    }[obstacle];
    throw new SnapshotError(
      `Cannot take a snapshot: ${this.owner()} holds ${loss}, which cannot be saved. Keep it in env, or as plain data.`,
    );
  }
}

/** Whether `work` can write all that it wants to. */
export function canWrite(work: (writer: ValueWriter) => unknown): boolean {
  try {
    work(new ValueWriter());
    return true;
  } catch (error) {
    if (error instanceof SnapshotError) return false;
    throw error;
  }
}

/** Gives the function that reads what a `ValueWriter` wrote. That may throw anything if it is given nonsense. */
export function valueReader(planAt: (index: unknown) => Blueprint<never>): (json: unknown) => unknown {
  function revive(name: unknown, json: Json): unknown {
    if (name === "plan") return planAt(json);
    const parts = decode(json, revive);
    if (name === "dictionary") return Object.assign(Object.create(null), parts);
    const kind = kindOf(String(name));
    if (kind === undefined) throw new Error(`no kind of value is called ${JSON.stringify(name)}`);
    return kind.make(parts as never);
  }
  return (json) => decode(json as Json, revive);
}
