import { Key, type OutputKey, type Untyped } from "./keys.ts";
import { showValue } from "./literals.ts";
import { mismatch, type PortType, type TypeSource, toPortType } from "./port-type.ts";
import type { Port } from "./ports.ts";

/** The keys of a blackboard, by name. `Entries` has the type of each. */
export type Keys<Entries> = { readonly [Name in keyof Entries & string]: Key<Entries[Name], Name> };

/** What `declareKeys` gives, of whatever entries. */
export type SomeKeys = Readonly<Record<string, Key>>;

/** The type of each entry of a declaration: `EntriesOf<typeof keys>`. */
export type EntriesOf<K> = 0 extends 1 & K
  ? Untyped
  : { -readonly [Name in keyof K]: K[Name] extends OutputKey<infer T> ? T : never };

/** The types of a blackboard's entries, by key. */
export type Declared = ReadonlyMap<string, PortType>;

/** What plain JavaScript gets for `keys.helth`. As `undefined`, it would leave its port out with no word. */
export class MissingKey {
  readonly name: string;
  readonly known: readonly string[];

  constructor(name: string, known: readonly string[]) {
    this.name = name;
    this.known = known;
  }
}

export function keysOf(declared: Declared): SomeKeys {
  const missing = new Proxy(
    {},
    {
      get: (base, name) =>
        typeof name === "symbol" || name in base ? Reflect.get(base, name) : new MissingKey(name, [...declared.keys()]),
    },
  );
  const keys = Object.fromEntries(Array.from(declared, ([name, type]) => [name, new Key(name, type)]));
  return Object.freeze(Object.setPrototypeOf(keys, missing));
}

/** Declares a blackboard, and gives its keys: `declareKeys({ health: t.number })`. It takes in the keys of another too. */
export function declareKeys<Entries>(
  types: {
    readonly [Name in keyof Entries]: TypeSource<Entries[Name]> | Pick<Key<Entries[Name]>, "name" | "type" | "takes">;
  },
): Keys<Entries> {
  if (typeof types !== "object" || types === null || Array.isArray(types)) {
    throw new TypeError("declareKeys() takes a type for each key: declareKeys({ health: t.number }).");
  }
  const declared = Object.entries(types).map(([name, source]): [string, PortType] => {
    if (/^(@|=$)/.test(name)) throw new TypeError(`"${name}" cannot be declared. Give the entry's plain name.`);
    try {
      const type = toPortType((source instanceof Key ? source.type : source) as PortType);
      return [name, type.link === undefined ? type : mismatch("a type of values", "a script or entry")];
    } catch (cause) {
      throw new TypeError(`The key "${name}" cannot be declared: ${(cause as Error).message}`, { cause });
    }
  });
  return keysOf(new Map(declared)) as Keys<Entries>;
}

export function declaredBy(keys: SomeKeys): Declared {
  return new Map(
    Object.entries(keys ?? [keys]).map(([name, key]) => {
      if (key instanceof Key && key.type !== undefined && key.name === name) return [name, key.type];
      throw new TypeError(`"keys" takes what declareKeys() returns, but its "${name}" is ${showValue(key)}.`);
    }),
  );
}

/** `number`, `boolean`, `string`, `array` or `object`, if it is known which a type's values are. */
function kindOf({ family, kind }: PortType): string | undefined {
  return family?.endsWith("[]") ? "array" : /^(number|boolean|string)$/.test(`${family}`) ? family : kind?.();
}

function nameOf(type: PortType): string {
  return type.words?.map((word) => `"${word}"`).join(" | ") ?? type.family ?? kindOf(type) ?? type.name;
}

/** Whether all values of one type are values of another, as far as can be told. `t.any` agrees with all. */
function flowsInto(from: PortType, to: PortType): boolean {
  const [given, wanted] = from.family && to.family ? [from.family, to.family] : [kindOf(from), kindOf(to)];
  if (given !== undefined && wanted !== undefined && given !== wanted) return false;
  return to.words === undefined || (from.words?.every((word) => to.words?.includes(word)) ?? from.family === undefined);
}

/** Why a port cannot use a declared entry, if so: "as number, but it is declared as string". */
export function conflictOf({ type, direction }: Pick<Port, "type" | "direction">, entry: PortType): string | undefined {
  const fits = (direction === "output" || flowsInto(entry, type)) && (direction === "input" || flowsInto(type, entry));
  return fits ? undefined : `as ${nameOf(type)}, but it is declared as ${nameOf(entry)}`;
}

/** Throws unless a value is of a type as it stands. A port is less strict: it reads 5 as text, too. */
export function checkValue(type: PortType, value: unknown): void {
  const accepted = type.accept(value);
  if (type.family !== undefined && type.family !== type.name && !Object.is(accepted, value))
    mismatch(nameOf(type), value);
}
