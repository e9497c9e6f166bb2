import type { Located, PortDirection } from "../../model/description.ts";
import type { Meaning } from "../symbols/symbols.ts";
import { locate, type Node, type Unit } from "../text/units.ts";
import type { Frame } from "./frame.ts";

/** A piece of code. */
export interface Place {
  readonly unit: Unit;
  readonly node: Node;
}

export interface Port {
  readonly is: "port";
  readonly name: string;
  readonly direction: PortDirection;
  readonly type?: Meaning;
  readonly at: Place;
  fallback?: Value;
  description?: string;
}

/** Any container, pair or list in braces. */
export interface List {
  readonly is: "list";
  items: Value[];
  /** It stands for its items, as the result of `begin()` does. */
  readonly isRange?: boolean;
}

/** What only a compiler or a run could tell. `at` is the code that made it so. */
export interface Unknown {
  readonly is: "unknown";
  readonly at: Place;
}

export type Value =
  | { readonly is: "text"; readonly text: string }
  /** Also a boolean, and the item of an enum, which has a `label`. */
  | { readonly is: "number"; readonly number: number; readonly form: NumberForm; readonly label?: string }
  | { readonly is: "object"; readonly type: Meaning; readonly fields: Map<string, Value>; readonly at: Place }
  | { readonly is: "lambda"; readonly node: Node; readonly frame: Frame }
  /** A function or a type. */
  | { readonly is: "name"; readonly meaning: Meaning; readonly at: Place }
  | List
  | Port
  | Unknown;

export type NumberForm = "bool" | "integer" | "real";

export const text = (value: string): Value => ({ is: "text", text: value });
export const number = (value: number, form: NumberForm = "integer"): Value => ({ is: "number", number: value, form });
export const bool = (value: boolean): Value => number(Number(value), "bool");
export const list = (items: Value[] = []): List => ({ is: "list", items });
export const unknown = (at: Place): Unknown => ({ is: "unknown", at });

export function textOf(value: Value | undefined): string | undefined {
  return value?.is === "text" ? value.text : undefined;
}

export function truthOf(value: Value): boolean | undefined {
  return value.is === "number" ? value.number !== 0 : undefined;
}

/** C++ copies a value where JavaScript would share it. */
export function copy(value: Value): Value {
  if (value.is === "list") return list(value.items.map((item) => (item.is === "port" ? { ...item } : item)));
  return value.is === "object" ? { ...value, fields: new Map(value.fields) } : value;
}

/** A loop could double a list at each turn. */
const MOST_ITEMS = 10_000;

/** The items of those values that are lists, and the others themselves. */
export function joined(values: readonly Value[], at: Place): List {
  const items = values.flatMap((value) => (value.is === "list" ? value.items : value));
  return list(items.length > MOST_ITEMS ? [unknown(at)] : items);
}

/** An unknown result, which keeps the cause if that is one of its inputs. */
export function unknownFrom(inputs: readonly Value[], at: Place): Value {
  return inputs.find(({ is }) => is === "unknown") ?? unknown(at);
}

/** A value that is one of several. Lists are joined, since a port of any of them may be used. */
export function oneOf(values: readonly Value[], at: Place): Value {
  const [first = unknown(at)] = values;
  if (values.some(({ is }) => is === "list") && values.length > 1) return joined(values, at);
  const isSame = (other: Value) =>
    other === first ||
    (other.is === "text" && other.text === textOf(first)) ||
    (other.is === "number" && first.is === "number" && other.number === first.number);
  return values.every(isSame) ? first : unknown(at);
}

export function located({ unit, node }: Place): Located {
  return locate(unit, node);
}
