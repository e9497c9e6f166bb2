import type { Enums } from "./scope.ts";

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;
const HEXADECIMAL = /^0[xX][\da-fA-F]+$/;
const INFINITY = /^[+-]?inf(inity)?$/i;

/** The number that `text` spells in any locale, or that it names among `enums`; else `undefined`. */
export function parseNumber(text: string, enums?: Enums): number | undefined {
  const trimmed = text.trim();
  if (DECIMAL.test(trimmed) || HEXADECIMAL.test(trimmed)) return Number(trimmed);
  if (INFINITY.test(trimmed)) return trimmed.startsWith("-") ? -Infinity : Infinity;
  return enums?.get(trimmed);
}

/** The boolean that `text` spells (`true`, `False`, `1`…); else `undefined`. */
export function parseBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  if (word === "true" || word === "1") return true;
  return word === "false" || word === "0" ? false : undefined;
}

/** What a literal is to a script, if it is no text there. The word `inf` is. */
export function spelledValue(text: string): number | boolean | undefined {
  return INFINITY.test(text.trim()) ? undefined : (parseNumber(text) ?? parseBoolean(text));
}

/** A value, cut short, for an error message. */
export function showValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (Array.isArray(value)) return "an array";
  if (value instanceof Promise) return "a promise";
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
