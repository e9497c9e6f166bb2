import { type InputKey, Key, type Literal, type LiteralOf, type OutputKey } from "./keys.ts";
import { type PortType, type TypeSource, toPortType } from "./port-type.ts";
import { referencedKey } from "./scope.ts";

/** A blackboard key in braces, as in XML: `"{goal}"`. */
export type Reference = `{${string}}`;

/** Whether a node can do without a port's value, and what it reads then. */
export type Need = "required" | "default" | "optional";

/** One declared port. */
export interface Port<T = unknown, Direction = "input" | "output" | "inout", N extends Need = Need> {
  readonly direction: Direction;
  readonly type: PortType<T>;
  readonly need: N;
  readonly default?: T | Reference | Literal;
  readonly description?: string;
}

/** A node's ports, by name. */
export type Ports = Readonly<Record<string, Port>>;

/** What `input` and `inout` take after the type. */
export interface InputOptions<T> {
  /** What the port reads when it is left out or its entry is unset; or the entry to use when it is left out. */
  readonly default?: T | Reference | InputKey<T> | LiteralOf<T>;
  /** The port may have no value, and then reads as `undefined`. */
  readonly optional?: boolean;
  readonly description?: string;
}

type NeedOf<Options> = Options extends { default: infer Value }
  ? Value extends Reference | InputKey<unknown>
    ? NeedOf<Omit<Options, "default">>
    : "default"
  : Options extends { optional: true }
    ? "optional"
    : "required";

type Readable<Direction> = <T, const Options extends InputOptions<NoInfer<T>> = InputOptions<T>>(
  type: TypeSource<T>,
  options?: Options,
) => Port<T, Direction, NeedOf<Options>>;

function declare(direction: Port["direction"], type: TypeSource<unknown>, options: InputOptions<unknown> = {}): Port {
  if (typeof options !== "object")
    throw new TypeError(`${direction}() takes an object after the type: { default: 5 }.`);
  const { optional, description } = options;
  const value = options.default instanceof Key ? String(options.default) : options.default;
  const hasValue = value !== undefined && (typeof value !== "string" || referencedKey(value, "=") === undefined);
  const need = hasValue ? "default" : optional || direction === "output" ? "optional" : "required";
  return { direction, type: toPortType(type), need, default: value, description };
}

/** A port that the node reads. It is required unless it has a `default` or is `optional`. */
export const input = ((type, options) => declare("input", type, options)) as Readable<"input">;

/** A port that the node reads and writes. */
export const inout = ((type, options) => declare("inout", type, options)) as Readable<"inout">;

/** A port that the node writes. `default` names the entry to use when the port is left out. */
export function output<T>(
  type: TypeSource<T>,
  options?: { readonly default?: Reference | OutputKey<NoInfer<T>>; readonly description?: string },
): Port<T, "output", "optional"> {
  return declare("output", type, options) as Port<T, "output", "optional">;
}

/** The type of a port's values. */
export type ValueOf<P> = P extends Port<infer T> ? T : never;

/** What a node reads. Each read gives the entry's present value. */
export type Inputs<P extends Ports> = {
  readonly [Name in keyof P as P[Name]["direction"] extends "output" ? never : Name]: P[Name]["need"] extends "optional"
    ? ValueOf<P[Name]> | undefined
    : ValueOf<P[Name]>;
};

/** What a node writes. `undefined` unsets the entry. */
export type Outputs<P extends Ports> = {
  -readonly [Name in keyof P as P[Name]["direction"] extends "input" ? never : Name]: ValueOf<P[Name]> | undefined;
};
