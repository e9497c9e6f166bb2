import { showValue } from "../blackboard/literals.ts";
import type { Enums } from "../blackboard/scope.ts";
import { isNumeric, isWhole, Numeral, narrow, plain, toNumeric } from "./values.ts";

/** An operator's code is its place here. */
export const ARITHMETIC = ["+", "-", "*", "/", "&", "|", "^", ".."];
const ADD = 0;
const SUBTRACT = 1;
export const MULTIPLY = 2;
export const DIVIDE = 3;
const AND = 4;
const OR = 5;
export const XOR = 6;
const JOIN = 7;

/** A comparison's code is its place here. */
export const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
export const EQUAL = 0;
const UNEQUAL = 1;
const LESS = 2;
const AT_MOST = 3;
const GREATER = 4;

/** Numbers this close are equal, as in BehaviorTree.CPP: the epsilon of a 32-bit float. */
export const TOLERANCE = 2 ** -23;

/** For two doubles, or two bigints. JavaScript's bitwise operators are right for doubles of up to 32 bits. */
export const calculate = (code: number, a: number, b: number): number => {
  if (code <= DIVIDE) return code === ADD ? a + b : code === SUBTRACT ? a - b : code === MULTIPLY ? a * b : a / b;
  return code === AND ? a & b : code === OR ? a | b : a ^ b;
};

export function arithmetic(code: number, left: unknown, right: unknown): unknown {
  return typeof left === "number" &&
    typeof right === "number" &&
    (code <= DIVIDE || (code !== JOIN && (left | 0) === left && (right | 0) === right))
    ? calculate(code, left, right)
    : mixedArithmetic(code, left, right);
}

function mixedArithmetic(code: number, left: unknown, right: unknown): unknown {
  const operator = ARITHMETIC[code];
  if (left instanceof Numeral || right instanceof Numeral) {
    const beside = (other: unknown): unknown => (code === JOIN ? "" : code === ADD ? other : undefined);
    return arithmetic(code, plain(left, beside(right)), plain(right, beside(left)));
  }
  if (code === JOIN || (code === ADD && typeof left === "string" && typeof right === "string")) {
    return isPrintable(left) && isPrintable(right)
      ? `${left}${right}`
      : refuse(left, operator, right, "text or numbers");
  }
  if (!isNumeric(left) || !isNumeric(right)) {
    refuse(
      left,
      operator,
      right,
      code === ADD ? "two numbers or two texts; use .. to join text and a number" : "numbers",
    );
  }
  if (code > DIVIDE || (code < DIVIDE && (typeof left === "bigint" || typeof right === "bigint"))) {
    if (isWhole(left) && isWhole(right))
      return narrow(BigInt(calculate(code, BigInt(left) as never, BigInt(right) as never)));
    if (code > DIVIDE) refuse(left, operator, right, "whole numbers of up to 64 bits");
  }
  return calculate(code, Number(left), Number(right));
}

/** `-value` with {@link MULTIPLY}, and `~value`, which drops a fraction, with {@link XOR}: both apply it to -1. */
export function negate(code: number, operand: unknown): unknown {
  const value = plain(operand);
  if (!isNumeric(value))
    throw new Error(`The operator ${code === XOR ? "~" : "-"} needs a number, but got ${showValue(value)}.`);
  return arithmetic(code, code === XOR && typeof value === "number" ? Math.trunc(value) : value, -1);
}

export const compareNumbers = (code: number, a: number, b: number): boolean => {
  if (code <= UNEQUAL) return (a === b || Math.abs(a - b) <= TOLERANCE) === (code === EQUAL);
  return code === LESS ? a < b : code === AT_MOST ? a <= b : code === GREATER ? a > b : a >= b;
};

export function compare(code: number, left: unknown, right: unknown, enums: Enums): boolean {
  if (typeof left === "number" && typeof right === "number") return compareNumbers(code, left, right);
  if (typeof left === "string" && typeof right === "string") {
    return compareNumbers(code, left === right ? 0 : code > UNEQUAL && left < right ? -1 : 1, 0);
  }
  if (typeof left === "boolean" && typeof right === "boolean") return compareNumbers(code, +left, +right);
  return mixedCompare(code, left, right, enums);
}

function mixedCompare(code: number, left: unknown, right: unknown, enums: Enums): boolean {
  if (left instanceof Numeral || right instanceof Numeral) {
    // Beside text that spells a number too, it is compared as a SubTree's literal would be.
    const beside = (other: unknown): unknown => (toNumeric(other, enums) === undefined ? other : undefined);
    return compare(code, plain(left, beside(right)), plain(right, beside(left)), enums);
  }
  const a = toNumeric(left, enums);
  const b = toNumeric(right, enums);
  if (a === undefined || b === undefined) refuse(left, COMPARISONS[code], right, "two numbers or two texts");
  if (typeof a === "number" && typeof b === "number") return compareNumbers(code, a, b);
  // Bigints that differ may round to one double; their difference never rounds to zero.
  return compareNumbers(code, Number(mixedArithmetic(SUBTRACT, a, b)), 0);
}

function isPrintable(value: unknown): boolean {
  return typeof value === "string" || isNumeric(value);
}

function refuse(left: unknown, operator: string, right: unknown, needs: string): never {
  throw new Error(
    `Cannot compute ${showValue(left)} ${operator} ${showValue(right)}. The operator ${operator} needs ${needs}.`,
  );
}
