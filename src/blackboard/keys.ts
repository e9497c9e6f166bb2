import { showValue } from "./literals.ts";
import type { PortType } from "./port-type.ts";
import { referencedKey } from "./scope.ts";

/** A key that an input of type `T` can read. */
export interface InputKey<out T> {
  readonly name: string;
  /** Never set: it carries `T` for the compiler. */
  readonly gives: T;
}

/** A key that an output of type `T` can write. */
export interface OutputKey<in T> {
  readonly name: string;
  /** Never set: it carries `T` for the compiler. */
  readonly takes: (value: T) => void;
}

// biome-ignore lint/suspicious/noExplicitAny: a key of no known type fits every port, whichever way its data goes.
export type Untyped = any;

/** Names a blackboard entry in a tree in code. */
export class Key<T = Untyped, Name extends string = string> implements InputKey<T>, OutputKey<T> {
  readonly name: Name;
  /** The type that it was declared with. */
  readonly type: PortType<T> | undefined;
  /** Never set: it carries `T` for the compiler. */
  declare readonly gives: unknown extends T ? Untyped : T;
  /** Never set: it carries `T` for the compiler. */
  declare readonly takes: (value: T) => void;

  /** @internal */
  constructor(name: Name, type?: PortType<T>) {
    if (typeof name !== "string" || referencedKey(`{${name}}`, "=") !== name) {
      throw new TypeError(`${showValue(name)} cannot be a key. Give a plain name with no braces, such as "goal".`);
    }
    this.name = name;
    this.type = type;
  }

  /** As a file spells it. */
  toString(): string {
    return `{${this.name}}`;
  }
}

/** Text that is never read as a key. */
export class Literal<Text extends string = string> {
  readonly text: Text;
  declare private readonly isLiteral: true;

  /** @internal */
  constructor(text: Text) {
    if (typeof text !== "string") throw new TypeError(`literal() takes text, not ${showValue(text)}.`);
    this.text = text;
  }

  /** In quotes if it looks like a key, so that no tool which prints or compares attributes takes it for one. */
  toString(): string {
    return referencedKey(this.text, "=") === undefined ? this.text : JSON.stringify(this.text);
  }
}

/** What `literal` may give a port of type `T`. */
export type LiteralOf<T> = unknown extends T
  ? Literal
  : [Extract<T, string>] extends [never]
    ? never
    : Literal<Extract<T, string>>;

/** Gives a port the entry of this name: `Say({ text: key("greeting") })`. */
export function key<const Name extends string>(name: Name): Key<Untyped, Name> {
  return new Key(name);
}

/** Gives a port this text, whatever it holds: `Say({ text: literal(message) })`. */
export function literal<const Text extends string>(text: Text): Literal<Text> {
  return new Literal(text);
}

/** An attribute or a default as text. `format` spells a value from code that is not text. */
export function spell(value: unknown, format: (value: unknown) => string): string {
  return typeof value === "string" || value instanceof Literal ? String(value) : format(value);
}
