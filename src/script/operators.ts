import { parseBoolean, parseNumber, showValue } from "../blackboard/literals.ts";
import type { Enums } from "../blackboard/scope.ts";

/** An operator's code is its place here. Those before `&` are the ones that {@link calculate} knows. */
export const ARITHMETIC = ["+", "-", "*", "/", "&", "|", "^", ".."];
export const DIVIDE = 3;
const AND = 4;
const OR = 5;
const JOIN = 7;

// A comparison is the set of orders for which it holds.
const LESS = 1;
const SAME = 2;
const GREATER = 4;
/** The numbers differ by no more than {@link TOLERANCE}. */
const CLOSE = 8;
const APART = 16;
export const COMPARISONS: Readonly<Record<string, number>> = {
  "<": LESS,
  "<=": LESS | SAME,
  ">": GREATER,
  ">=": GREATER | SAME,
  "==": CLOSE,
  "!=": APART,
};

/** BehaviorTree.CPP's: the epsilon of a 32-bit float. */
const TOLERANCE = 2 ** -23;

type Numeric = number | bigint;

/** A whole number as a double, unless only a bigint holds its 64 bits exactly. */
export function narrow(value: bigint): Numeric {
  const size = Math.abs(Number(value));
  return size < 2 ** 53 || size > 2 ** 64 ? Number(value) : value;
}

function isNumeric(value: unknown): value is Numeric | boolean {
  return typeof value === "number" || typeof value === "boolean" || typeof value === "bigint";
}

function isWhole(value: Numeric): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}

function refuse(user: string, needs: string, value: unknown, fix = ""): never {
  throw new Error(`${user} needs ${needs}, but got ${showValue(value)}.${fix}`);
}

function toNumeric(value: unknown, user: string, enums?: Enums, fix?: string): Numeric {
  const read = typeof value === "string" && enums ? (parseNumber(value, enums) ?? parseBoolean(value)) : value;
  if (!isNumeric(read)) refuse(user, "a number or a boolean", value, fix);
  return typeof read === "boolean" ? +read : read;
}

export function toBoolean(value: unknown, enums: Enums): boolean {
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return value !== 0;
  return Number(toNumeric(value, "A condition", enums, " Compare it with == or !=.")) !== 0;
}

export function calculate(code: number, a: number, b: number): number {
  return code === 0 ? a + b : code === 1 ? a - b : code === 2 ? a * b : a / b;
}

export function arithmetic(code: number, left: unknown, right: unknown): unknown {
  return typeof left === "number" && typeof right === "number" && code <= DIVIDE
    ? calculate(code, left, right)
    : mixedArithmetic(code, left, right);
}

function mixedArithmetic(code: number, left: unknown, right: unknown): unknown {
  const user = ARITHMETIC[code];
  if (code === JOIN || (code === 0 && typeof left === "string" && typeof right === "string")) {
    for (const value of [left, right])
      if (typeof value !== "string" && !isNumeric(value)) refuse(user, "text or a number", value);
    return `${left}${right}`;
  }
  const fix = code === 0 ? " To join text, use the .. operator." : "";
  const a = toNumeric(left, user, undefined, fix);
  const b = toNumeric(right, user, undefined, fix);
  if (code > DIVIDE) {
    for (const value of [a, b]) if (!isWhole(value)) refuse(user, "whole numbers", value);
    const x = BigInt(a);
    const y = BigInt(b);
    return narrow(BigInt.asIntN(64, code === AND ? x & y : code === OR ? x | y : x ^ y));
  }
  return calculate(code, Number(a), Number(b));
}

export function compareNumbers(orders: number, a: number, b: number): boolean {
  if (orders >= CLOSE) return (a === b || Math.abs(a - b) <= TOLERANCE) === (orders === CLOSE);
  return (orders & (a < b ? LESS : a > b ? GREATER : a === b ? SAME : 0)) !== 0;
}

export function compare(orders: number, left: unknown, right: unknown, enums: Enums): boolean {
  if (typeof left === "number" && typeof right === "number") return compareNumbers(orders, left, right);
  if (typeof left === "string" && typeof right === "string")
    return compareNumbers(orders, left === right ? 0 : left < right ? -1 : 1, 0);
  return compareNumbers(
    orders,
    Number(toNumeric(left, "A comparison", enums)),
    Number(toNumeric(right, "A comparison", enums)),
  );
}

/** `value` as the kind of thing that the entry `key` holds now. */
export function keepKind(key: string, held: unknown, value: unknown, enums: Enums): unknown {
  if (held === undefined || held === null || typeof held === typeof value) return value;
  const user = `The entry "${key}" holds ${showValue(held)}, so it`;
  if (!isNumeric(held)) refuse(user, "a value of that kind", value, " Use another entry.");
  const number = toNumeric(value, user, enums, " Use another entry.");
  if (typeof held === "bigint") return isWhole(number) ? BigInt(number) : refuse(user, "a whole number", value);
  return typeof held === "boolean" && (number === 0 || number === 1) ? number === 1 : number;
}
