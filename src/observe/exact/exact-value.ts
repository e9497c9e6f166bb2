import { Literal } from "../../blackboard/keys.ts";
import { type Preview, preview } from "../preview.ts";

/** A whole value as JSON data. What JSON cannot hold is an object whose `$` says what it is. */
export type Exact = Preview;

/** With the levels of the line around it, this is below what a reader takes. */
const DEEPEST = 24;
/** Objects that share their parts may unfold without end. */
const MOST_OBJECTS = 2 ** 20;

/** Stands for a value that is not data, such as a function or a socket. It can only be passed on. */
class Opaque {
  readonly preview: Preview;

  constructor(shown: Preview) {
    this.preview = shown;
  }
}

function encode(value: unknown, walk: { readonly ancestors: unknown[]; objects: number }): Exact {
  const { ancestors } = walk;
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined) return { $: "undefined" };
  if (typeof value === "bigint") return { $: "bigint", value: String(value) };
  if (Object.is(value, -0)) return { $: "number", value: "-0" };
  if (typeof value === "number") return Number.isFinite(value) ? value : { $: "number", value: String(value) };
  if (value instanceof Opaque) return { $: "opaque", value: value.preview };
  if (value instanceof Literal) return { $: "literal", value: value.text };
  if (++walk.objects > MOST_OBJECTS) return { $: "opaque", value: "…" };
  const opaque = (): Exact => ({ $: "opaque", value: preview(value) });
  if (typeof value !== "object" || ancestors.length === DEEPEST || ancestors.includes(value)) return opaque();
  ancestors.push(value);
  try {
    if (Array.isArray(value)) return Array.from(value, (item) => encode(item, walk));
    const prototype = Object.getPrototypeOf(value);
    if (prototype !== null && prototype !== Object.prototype) return opaque();
    // Watching runs none of the program's code, so a getter is not called.
    const fields = Object.keys(value).map((key) => [
      key,
      encode(Object.getOwnPropertyDescriptor(value, key)?.value, walk),
    ]);
    return Object.hasOwn(value, "$") ? { $: "object", value: Object.fromEntries(fields) } : Object.fromEntries(fields);
  } catch {
    return opaque();
  } finally {
    ancestors.pop();
  }
}

/** Keeps numbers, text, lists and plain objects whole. Any other object is kept as its preview. It never throws. */
export function toExact(value: unknown): Exact {
  return encode(value, { ancestors: [], objects: 0 });
}

export function fromExact(exact: Exact): unknown {
  if (typeof exact !== "object" || exact === null) return exact;
  if (Array.isArray(exact)) return exact.map(fromExact);
  const { $: kind, value } = exact;
  if (kind === "undefined") return undefined;
  if (kind === "number") return Number(value);
  if (kind === "bigint") return BigInt(value as string);
  if (kind === "literal") return new Literal(String(value));
  if (kind === "opaque") return new Opaque(value);
  const fields = Object.entries(kind === "object" ? (value as object) : exact);
  return Object.fromEntries(fields.map(([key, field]) => [key, fromExact(field)]));
}
