import { parseBoolean, parseNumber } from "./literals.ts";
import { formatAny, mismatch, type PortType, parseJson, type TypeSource, toPortType } from "./port-type.ts";

export const NO_TEXT = (): boolean => false;

function numeric(name: string, expected: string, fits: (value: number) => boolean): PortType<number> {
  const checked = (value: number | undefined, given: unknown): number =>
    value !== undefined && fits(value) ? value : mismatch(expected, given);
  return {
    name,
    family: "number",
    holdsText: NO_TEXT,
    parse: (text, enums) => checked(parseNumber(text, enums), text),
    accept(value) {
      const exact = typeof value === "bigint" ? BigInt(Number(value)) === value : typeof value === "boolean";
      return checked(typeof value === "number" || exact ? Number(value) : undefined, value);
    },
    format: String,
  };
}

export const number = numeric("double", "a number such as 1.5", () => true);
export const integer = numeric("int", "a whole number", Number.isSafeInteger);
export const unsigned = numeric("unsigned int", "a whole number, 0 or more", (n) => Number.isSafeInteger(n) && n >= 0);

export const boolean: PortType<boolean> = {
  name: "bool",
  family: "boolean",
  holdsText: NO_TEXT,
  parse: (text) => parseBoolean(text) ?? mismatch("true or false", text),
  accept: (value) =>
    typeof value === "boolean" || value === 0 || value === 1 ? Boolean(value) : mismatch("true or false", value),
  format: String,
};

export const string: PortType<string> = {
  name: "std::string",
  family: "string",
  textual: true,
  parse: (text) => text,
  accept: (value) =>
    typeof value === "object" || typeof value === "function" ? mismatch("text", value) : String(value),
  format: String,
};

export const any: PortType<unknown> = {
  name: "BT::Any",
  textual: true,
  parse: (text) => (text.startsWith("json:") ? parseJson(text) : text),
  accept: (value) => value,
  format: formatAny,
};

export function oneOf<const Word extends string>(words: readonly Word[], name = "std::string"): PortType<Word> {
  if (!Array.isArray(words)) throw new TypeError('t.oneOf() takes an array: t.oneOf(["left", "right"]).');
  const accept = (value: unknown): Word =>
    words.includes(value as Word) ? (value as Word) : mismatch(`one of ${words.join(", ")}`, value);
  return { name, family: "string", words, parse: (text) => accept(text.trim()), accept, format: String };
}

export function array<T>(source: TypeSource<T>): PortType<readonly T[]> {
  const item = toPortType(source);
  const noEnums = new Map<string, number>();
  function accept(value: unknown): readonly T[] {
    if (!Array.isArray(value)) mismatch("an array", value);
    const items = value.map((each) => (typeof each === "string" ? item.parse(each, noEnums) : item.accept(each)));
    return items.every((each, index) => Object.is(each, value[index])) ? value : items;
  }
  return {
    name: `std::vector<${item.name}>`,
    family: item.family && `${item.family}[]`,
    holdsText: NO_TEXT,
    parse(text, enums) {
      if (/^\s*json:/.test(text) || (!item.textual && /^\s*\[/.test(text))) return accept(parseJson(text));
      const parts = text.split(";");
      if (parts.at(-1) === "") parts.pop();
      return parts.map((part) => item.parse(part, enums));
    },
    accept: item === any ? (value) => (Array.isArray(value) ? value : mismatch("an array", value)) : accept,
    format(values) {
      const parts = values.map((each) => item.format(each));
      const plain = parts.length > 0 && parts.every((part) => /^(?!json:)[^;{[]+$/.test(part));
      return plain && item !== any ? parts.join(";") : formatAny(values);
    },
  };
}

/** What `t.custom` may be told of a type. */
export interface CustomType<T> {
  /** Reads a literal. Without it, literals are JSON. */
  parse?(text: string): T;
  /** Checks a value from the blackboard. Without it, any value passes. */
  is?(value: unknown): boolean;
  /** Writes a literal that `parse` reads. */
  format?(value: T): string;
  /** `false`: its values are never text, so in code a plain `"{key}"` can only mean an entry. */
  readonly holdsText?: boolean;
}

export function custom<T>(name: string, { parse, is, format, holdsText }: CustomType<T> = {}): PortType<T> {
  if (typeof name !== "string") throw new TypeError('t.custom() takes a name first: t.custom("Pose", { parse }).');
  const accept = (value: unknown): T => (is === undefined || is(value) ? (value as T) : mismatch(name, value));
  function accepts(text: string): boolean {
    try {
      return accept(text) === text;
    } catch {
      return false;
    }
  }
  return {
    name,
    family: name,
    holdsText: (text) => holdsText ?? (parse !== undefined || accepts(text)),
    parse: (text) => (parse === undefined || text.startsWith("json:") ? accept(parseJson(text)) : parse(text)),
    accept,
    format: format ?? ((value) => `json:${JSON.stringify(value)}`),
  };
}
