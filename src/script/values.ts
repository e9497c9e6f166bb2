import { parseBoolean, parseNumber, showValue } from "../blackboard/literals.ts";
import type { Enums } from "../blackboard/scope.ts";

type Numeric = number | bigint;

/** Text in an entry that was written as a literal and spells a number or a boolean. It lives only while a script runs. */
export class Numeral {
  readonly text: string;
  readonly value: number | boolean;

  constructor(text: string, value: number | boolean) {
    this.text = text;
    this.value = value;
  }
}

/** A numeral is text beside text, and its value otherwise. */
export const plain = (value: unknown, beside?: unknown): unknown =>
  value instanceof Numeral ? (typeof beside === "string" ? value.text : value.value) : value;

export function isNumeric(value: unknown): value is Numeric | boolean {
  return typeof value === "number" || typeof value === "boolean" || typeof value === "bigint";
}

/** A whole number of up to 64 bits, signed or not. */
export function isWhole(value: Numeric | boolean): boolean {
  return Number.isInteger(Number(value)) && Math.abs(Number(value)) <= 2 ** 64;
}

/** A whole number as a double, unless it has up to 64 bits and only a bigint holds them all. */
export function narrow(value: bigint): Numeric {
  const rounded = Number(value);
  return Number.isSafeInteger(rounded) || !isWhole(value) ? rounded : value;
}

/** The number that a value stands for. Text may spell a number, a boolean or an enum. */
export function toNumeric(value: unknown, enums: Enums): Numeric | undefined {
  const read = typeof value === "string" ? (parseNumber(value, enums) ?? parseBoolean(value)) : value;
  return typeof read === "boolean" ? +read : isNumeric(read) ? (read as Numeric) : undefined;
}

export function toBoolean(value: unknown, enums: Enums): boolean {
  if (typeof value === "boolean") return value;
  const number = typeof value === "number" ? value : toNumeric(plain(value), enums);
  return number === undefined ? notBoolean(value) : Number(number) !== 0;
}

function notBoolean(value: unknown): never {
  throw new Error(`A condition needs a boolean or a number, but got ${showValue(value)}. Compare text with == or !=.`);
}

/** `value` as the kind of thing that an entry holds now; `undefined` if it cannot be that. */
export function toKindOf(held: unknown, value: unknown, enums: Enums): unknown {
  if (held === undefined || held === null || typeof held === typeof value) return value;
  const number = isNumeric(held) ? toNumeric(value, enums) : undefined;
  if (number === undefined) return undefined;
  if (typeof held === "bigint") return isWhole(number) ? BigInt(number) : undefined;
  if (typeof held === "boolean" && (number === 0 || number === 1)) return number === 1;
  return typeof number === "bigint" ? narrow(number) : number;
}
