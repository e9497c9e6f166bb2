import { damaged } from "./refusal.ts";
import { MAX_NESTING } from "./values.ts";

/** A level of a value takes up to three of JSON, and a snapshot's own fields add a few. */
const MAX_LEVELS = 3 * MAX_NESTING + 10;

const FLOAT = new Float64Array(1);
const HALVES = new Int32Array(FLOAT.buffer);

function mix(hash: number, bits: number): number {
  const product = Math.imul(hash ^ bits, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mix(hash, text.length);
}

function hashOf(value: unknown, depth: number): number {
  if (typeof value === "string") return hashText(value);
  if (typeof value === "number") {
    // JSON drops the sign of zero.
    FLOAT[0] = value + 0;
    return mix(mix(1, HALVES[0]), HALVES[1]);
  }
  if (typeof value !== "object" || value === null) return mix(2, hashText(String(value)));
  if (depth > MAX_LEVELS) damaged(`it has more than ${MAX_NESTING} levels`);
  let hash = 3;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) hash = mix(hash + 1, hashOf(value[index], depth + 1));
    return hash;
  }
  for (const key of Object.keys(value)) {
    const field = (value as Record<string, unknown>)[key];
    if (field !== undefined) hash = (hash + mix(mix(4, hashText(key)), hashOf(field, depth + 1))) | 0;
  }
  return mix(5, hash);
}

/** A hash of JSON data. An object's fields are summed, since databases change their order. */
export function checksumOf(json: unknown): string {
  return (hashOf(json, 0) >>> 0).toString(16).padStart(8, "0");
}
