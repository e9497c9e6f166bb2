import { LogicError, NodeError } from "../define/errors.ts";
import { messageOf } from "../model/text.ts";

const CLASSES = [Error, TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError, NodeError, LogicError];
// A bundler may rename our own classes.
const NAMES = CLASSES.map((each) =>
  each === NodeError ? "NodeError" : each === LogicError ? "LogicError" : each.name,
);
const MOST_CAUSES = 8;

/** What was thrown. Of an error, only the fields that are text, numbers or booleans are kept. */
export type Thrown =
  | {
      readonly name: string;
      readonly message: string;
      readonly fields?: Readonly<Record<string, unknown>>;
      readonly cause?: Thrown;
    }
  | { readonly value: unknown };

const isSimple = (value: unknown): boolean => ["string", "number", "boolean", "bigint"].includes(typeof value);

/** It never fails, since no caller can choose what was thrown. */
export function describeThrown(thrown: unknown, causesLeft = MOST_CAUSES): Thrown {
  if (isSimple(thrown) || thrown === null || thrown === undefined) return { value: thrown };
  const own = Object.entries(thrown as object).filter(([, value]) => isSimple(value));
  const { name, message, cause } = thrown as Error;
  if (typeof name !== "string" || typeof message !== "string") {
    return { value: own.length > 0 ? Object.fromEntries(own) : messageOf(thrown) };
  }
  const fields = own.filter(([key]) => key !== "name" && key !== "message" && key !== "cause");
  return {
    name,
    message,
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
    ...(cause !== undefined && causesLeft > 0 && { cause: describeThrown(cause, causesLeft - 1) }),
  };
}

/** An error of a class that is not JavaScript's or ours becomes an `Error` with that `name`. */
export function remakeThrown(thrown: Thrown): unknown {
  if ("value" in thrown) return thrown.value;
  const { name, message, fields = {}, cause } = thrown;
  const error = new Error(message, cause && { cause: remakeThrown(cause) });
  Object.setPrototypeOf(error, (CLASSES[NAMES.indexOf(name)] ?? Error).prototype);
  Object.defineProperties(error, Object.getOwnPropertyDescriptors(fields));
  if (error.name !== name) error.name = name;
  return error instanceof NodeError ? Object.assign(error, { suppressed: [] }) : error;
}
