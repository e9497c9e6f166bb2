import { bool, joined, number, type Place, text, truthOf, unknown, unknownFrom, type Value } from "./values.ts";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "|": (a, b) => a | b,
  "&": (a, b) => a & b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => a !== 0 && b !== 0,
  "||": (a, b) => a !== 0 || b !== 0,
};

/** A loop could double a text at each turn. */
const LONGEST_TEXT = 100_000;

export function binary(operator: string, a: Value, b: Value, at: Place): Value {
  if (a.is === "text" && b.is === "text") {
    if (operator === "+" && a.text.length + b.text.length < LONGEST_TEXT) return text(a.text + b.text);
    if (operator === "==" || operator === "!=") return bool((a.text === b.text) === (operator === "=="));
  }
  // Lists have no `+` of their own. Teams that define one join them with it.
  if (operator === "+" && (a.is === "list" || b.is === "list")) return joined([a, b], at);
  if (a.is !== "number" || b.is !== "number") return unknownFrom([a, b], at);
  const result = ARITHMETIC[operator]?.(a.number, b.number);
  if (typeof result === "boolean") return bool(result);
  if (!Number.isFinite(result)) return unknown(at);
  return a.form === "real" || b.form === "real" ? number(result, "real") : number(Math.trunc(result));
}

export function unary(operator: string, value: Value, at: Place): Value {
  if (value.is !== "number") return unknown(at);
  if (operator === "!" || operator === "not") return bool(!truthOf(value));
  if (operator === "-") return number(-value.number, value.form);
  return operator === "+" ? value : unknown(at);
}
