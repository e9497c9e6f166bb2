import { LogicError, NodeError } from "../define/errors.ts";
import { isPlain } from "../model/plain-data.ts";
import { messageOf } from "../model/text.ts";

const CLASSES = [Error, TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError, NodeError, LogicError];
// A bundler may rename our own classes.
const NAMES = CLASSES.map((each) =>
  each === NodeError ? "NodeError" : each === LogicError ? "LogicError" : each.name,
);
const MOST_CAUSES = 8;

/** What was thrown: an error, or any other value. */
export type Thrown =
  | {
      readonly name: string;
      readonly message: string;
      readonly fields?: Readonly<Record<string, unknown>>;
      readonly cause?: Thrown;
    }
  | { readonly value: unknown };

interface Keeps {
  field(value: unknown): boolean;
  thrown(value: unknown): boolean;
}

/** `keeps` says which fields of an error are wanted, and which other things that were thrown. */
export function describeThrown(thrown: unknown, keeps: Keeps, causesLeft = MOST_CAUSES): Thrown {
  const { name, message, cause } = (thrown ?? {}) as Error;
  const isError = typeof name === "string" && typeof message === "string" && !isPlain(thrown);
  if (!isError && keeps.thrown(thrown)) return { value: thrown };
  const own = Object.entries(thrown as object).filter(([, value]) => keeps.field(value));
  if (!isError) return { value: own.length > 0 ? Object.fromEntries(own) : messageOf(thrown) };
  const fields = own.filter(([key]) => key !== "name" && key !== "message" && key !== "cause");
  return {
    name,
    message,
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
    ...(cause !== undefined && causesLeft > 0 && { cause: describeThrown(cause, keeps, causesLeft - 1) }),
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
