import { Literal } from "./keys.ts";

// Recordings and snapshots hold values as JSON data. What JSON cannot hold is an object whose `$` says what it is, and
// whose `value` has the rest. A user's own object with a key `$` is wrapped, so that it is never taken for one.

/** What `JSON.parse` gives. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Why a value is not written as it is. */
export type Obstacle = "kind" | "cycle" | "depth" | "size";

/** PostgreSQL's `jsonb` refuses the character 0, and half of a surrogate pair. */
const UNSAFE_TEXT = /[\0\ud800-\udfff]/u;

/** Writes numbers, text, lists and plain objects. A subclass says what becomes of the rest. */
export abstract class Encoder {
  /** The keys that lead to the present value. */
  protected readonly way: (string | number)[] = [];
  private readonly ancestors: unknown[] = [];
  private readonly deepest: number;
  /** Objects that share their parts may unfold without end. */
  private objectsLeft: number;

  constructor(deepest: number, mostObjects: number) {
    this.deepest = deepest;
    this.objectsLeft = mostObjects;
  }

  protected abstract blocked(value: unknown, obstacle: Obstacle): Json;

  protected abstract field(object: object, key: string): unknown;

  encode(value: unknown): Json {
    if (typeof value === "string") return UNSAFE_TEXT.test(value) ? { $: "text", value: JSON.stringify(value) } : value;
    if (typeof value === "number") {
      if (Object.is(value, -0)) return { $: "number", value: "-0" };
      return Number.isFinite(value) ? value : { $: "number", value: String(value) };
    }
    if (value === null || typeof value === "boolean") return value;
    if (value === undefined) return { $: "undefined" };
    if (typeof value === "bigint") return { $: "bigint", value: String(value) };
    if (value instanceof Literal) return { $: "literal", value: this.encode(value.text) };
    const { ancestors } = this;
    if (--this.objectsLeft < 0) return this.blocked(value, "size");
    if (typeof value !== "object") return this.blocked(value, "kind");
    if (ancestors.includes(value)) return this.blocked(value, "cycle");
    if (ancestors.length === this.deepest) return this.blocked(value, "depth");
    ancestors.push(value);
    try {
      return this.object(value);
    } finally {
      ancestors.pop();
    }
  }

  protected object(value: object): Json {
    if (Array.isArray(value)) return this.items(value);
    const prototype = Object.getPrototypeOf(value);
    return prototype === null || prototype === Object.prototype ? this.fields(value) : this.blocked(value, "kind");
  }

  protected inside(key: string | number, value: unknown): Json {
    this.way.push(key);
    const encoded = this.encode(value);
    this.way.pop();
    return encoded;
  }

  protected items(list: readonly unknown[]): Json[] {
    const items: Json[] = [];
    for (let index = 0; index < list.length; index++) items.push(this.inside(index, list[index]));
    return items;
  }

  protected fields(object: object): Json {
    const keys = Object.keys(object);
    const fields: Record<string, Json> = {};
    for (const key of keys) put(fields, key, this.inside(key, this.field(object, key)));
    if (keys.some((key) => UNSAFE_TEXT.test(key))) {
      return { $: "fields", value: keys.map((key) => [this.encode(key), fields[key]]) };
    }
    return Object.hasOwn(fields, "$") ? { $: "object", value: fields } : fields;
  }
}

function put(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Makes a value of a kind that a subclass of `Encoder` has added, from its `value` as it was written. */
export type Revive = (kind: unknown, value: Json) => unknown;

/** The result shares nothing with `json`. */
export function decode(json: Json, revive: Revive): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => decode(item, revive));
  const { $: kind, value } = json;
  if (kind === undefined) return decodeFields(json, revive);
  if (kind === "undefined") return undefined;
  if (kind === "number") return Number(value);
  if (kind === "bigint") return BigInt(value as string);
  if (kind === "text") return String(JSON.parse(value as string));
  if (kind === "literal") return new Literal(String(decode(value, revive)));
  if (kind === "fields") return Object.fromEntries(decode(value, revive) as [string, unknown][]);
  return kind === "object" ? decodeFields(value as typeof json, revive) : revive(kind, value);
}

function decodeFields(json: Record<string, Json>, revive: Revive): object {
  const fields = {};
  for (const key of Object.keys(json)) put(fields, key, decode(json[key], revive));
  return fields;
}
