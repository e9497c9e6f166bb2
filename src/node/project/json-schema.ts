import { didYouMean, listOf, nearest } from "../../model/suggest.ts";

/** The part of JSON Schema that the project's files are stated in. */
export interface Schema {
  readonly type: "object" | "array" | "string" | "number" | "integer" | "boolean";
  readonly description?: string;
  readonly examples?: readonly unknown[];
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly minLength?: 1;
  readonly exclusiveMinimum?: number;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: false | Schema;
}

type RequiredIn<S> = S extends { required: readonly (infer Name)[] } ? Name : never;

/** The type of the values that fit a schema. */
export type Fitting<S> = S extends { enum: readonly (infer Choice)[] }
  ? Choice
  : S extends { items: infer Item }
    ? readonly Fitting<Item>[]
    : S extends { properties: infer P }
      ? { readonly [Name in keyof P]?: Fitting<P[Name]> } & {
          readonly [Name in keyof P & RequiredIn<S>]: Fitting<P[Name]>;
        }
      : S extends { additionalProperties: infer Value }
        ? Readonly<Record<string, Fitting<Value>>>
        : S extends { type: "string" }
          ? string
          : S extends { type: "boolean" }
            ? boolean
            : number;

/** The fields and indexes that lead to a value. */
export type JsonPath = readonly (string | number)[];

/** One way in which a value does not fit its schema. */
export interface Misfit {
  readonly path: JsonPath;
  readonly message: string;
}

const TYPES: Record<Schema["type"], readonly [words: string, fits: (value: unknown) => boolean]> = {
  object: ["an object in { }", (value) => typeof value === "object" && value !== null && !Array.isArray(value)],
  array: ["a list in [ ]", Array.isArray],
  string: ["a text in quotes", (value) => typeof value === "string"],
  number: ["a number", (value) => typeof value === "number"],
  integer: ["a whole number", Number.isInteger],
  boolean: ["true or false", (value) => typeof value === "boolean"],
};

const quote = (value: unknown): string => JSON.stringify(value);

function subjectOf(path: JsonPath): string {
  const last = path.at(-1);
  if (last === undefined) return "The file";
  return typeof last === "number" ? `Each item of ${quote(path.at(-2))}` : quote(last);
}

function exampleOf(schema: Schema): string {
  const example = schema.examples?.[0] ?? schema.enum?.[0] ?? schema.default;
  if (example !== undefined) return quote(example);
  const item = schema.items && exampleOf(schema.items);
  return item ? `[${item}]` : "";
}

/** What is wrong with a value itself, whatever it holds. It goes on from the value's name. */
function faultOf(value: unknown, schema: Schema): string | undefined {
  const { type, enum: choices, exclusiveMinimum: floor } = schema;
  if (choices !== undefined && !choices.includes(value)) {
    const hint = typeof value === "string" && type === "string" ? didYouMean(value, choices as string[]) : "";
    return `cannot be ${quote(value)}.${hint} Write ${choices.length > 1 ? "one of " : ""}${choices.map(quote).join(", ")}.`;
  }
  const [words, fits] = TYPES[type];
  if (!fits(value)) {
    const isLoneItem = schema.items !== undefined && typeof value === "string" && schema.items.type === "string";
    const example = isLoneItem ? quote([value]) : exampleOf(schema);
    return `must be ${words}${example && `, such as ${example}`}.`;
  }
  if (schema.minLength !== undefined && value === "") return "is empty. Fill it in, or remove it.";
  return floor !== undefined && (value as number) <= floor ? `must be above ${floor}.` : undefined;
}

/** The fields of the objects just below, in which a field of this name may stand. */
function homesOf(name: string, { properties = {} }: Schema): string[] {
  return Object.keys(properties).filter((field) => {
    const { items = properties[field] } = properties[field];
    return Object.hasOwn(items.properties ?? {}, name);
  });
}

function strayField(name: string, schema: Schema): string {
  const known = Object.keys(schema.properties ?? {}).filter((field) => !field.startsWith("$"));
  const homes = homesOf(name, schema);
  if (homes.length > 0) return `${quote(name)} is in the wrong place. Move it into ${homes.map(quote).join(" or ")}.`;
  const fix = nearest(name, known) ? didYouMean(name, known) : ` The fields here are ${known.join(", ")}.`;
  return `There is no field ${quote(name)}.${fix}`;
}

/** Every way in which a value does not fit a schema, each with how to mend it. */
export function* misfitsOf(value: unknown, schema: Schema, path: JsonPath = []): Generator<Misfit> {
  const fault = faultOf(value, schema);
  if (fault !== undefined) return yield { path, message: `${subjectOf(path)} ${fault}` };
  const { items, properties = {}, required = [], additionalProperties } = schema;
  if (items !== undefined) {
    for (const [index, item] of (value as unknown[]).entries()) yield* misfitsOf(item, items, [...path, index]);
  }
  if (schema.type !== "object") return;
  const fields = value as Record<string, unknown>;
  const lacking = required.filter((name) => !Object.hasOwn(fields, name));
  if (lacking.length > 0) {
    const lines = lacking.map((name) => `${quote(name)}: ${exampleOf(properties[name])}`);
    yield { path, message: `${subjectOf(path)} needs a field such as ${listOf(lines)}.` };
  }
  for (const [name, field] of Object.entries(fields)) {
    const inner = Object.hasOwn(properties, name) ? properties[name] : additionalProperties;
    if (inner === false) yield { path: [...path, name], message: strayField(name, schema) };
    else if (inner !== undefined) yield* misfitsOf(field, inner, [...path, name]);
  }
}
