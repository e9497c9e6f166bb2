import type { Message } from "../transport.ts";

// A bridge speaks Python's dialect of JSON: NaN and Infinity are bare words, and a whole number keeps all its digits.

const MAY_BE_UNUSUAL = /null|NaN|Infinity|[\s:,[-]\d{16}/;
const STRING_OR_UNUSUAL = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
/** No ROS field has this name. */
const MARK = "#";

/** A whole number as a `number` where that is exact. */
export function narrow(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function revive(_: string, value: Message | null): unknown {
  // ROS has no null: the bridge writes it for a float that is not finite.
  if (value === null) return Number.NaN;
  const token = typeof value === "object" ? value[MARK] : undefined;
  if (token === undefined) return value;
  return /\d/.test(token) ? narrow(BigInt(token)) : Number(token);
}

export function decode(text: string): Message {
  if (!MAY_BE_UNUSUAL.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_UNUSUAL, (token) => (token[0] === '"' ? token : `{"${MARK}":"${token}"}`));
  return JSON.parse(marked, revive);
}

/** Whether `JSON.stringify`, which is several times quicker, would write it correctly. */
function isUsual(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (Array.isArray(value)) return value.every(isUsual);
  if (ArrayBuffer.isView(value)) return false;
  for (const name in value) if (!isUsual((value as Message)[name])) return false;
  return true;
}

export function encode(value: unknown): string {
  if (isUsual(value)) return JSON.stringify(value) ?? "null";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value as unknown[], encode).join()}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([name, field]) => `${JSON.stringify(name)}:${encode(field)}`).join()}}`;
}

/** The bytes of a `uint8[]` field, which rosbridge gives as base64 and rclnodejs as an array. */
export function toBytes(field: string | ArrayLike<number>): Uint8Array {
  if (typeof field !== "string") return Uint8Array.from(field);
  return Uint8Array.from(atob(field), (character) => character.charCodeAt(0));
}
