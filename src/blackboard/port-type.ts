import type { StandardSchemaV1 } from "@standard-schema/spec";
import { parseBoolean, parseNumber, showValue } from "./literals.ts";
import type { Enums, KeyResolver } from "./scope.ts";
import type { Store } from "./store.ts";

/** Makes a port's value for one tree. */
export type Link<T> = (store: Store) => T;

/** How a port's values are read from text, checked, and written back as text. */
export interface PortType<T = unknown> {
  /** As a `TreeNodesModel` spells it. */
  readonly name: string;
  /** Ports that share an entry must agree on this. A type without one agrees with all. */
  readonly family?: string;
  /** @internal What `typeof` or `Array.isArray` would call the values of a schema, if it tells. */
  kind?(): string | undefined;
  /** Whether empty text is a value. For other types it means that the port was left out. */
  readonly textual?: boolean;
  /** All of its values, if they are a few words. */
  readonly words?: readonly string[];
  /** Whether `text`, a `"{key}"`, could be one of its values; true unless given. If so, code must write `key` or `literal`. */
  holdsText?(text: string): boolean;
  /** Converts a literal, or text in an entry. Throws if it does not fit. */
  parse(text: string, enums: Enums): T;
  /** Checks a value that is not text. Throws if it does not fit. */
  accept(value: unknown): T;
  format(value: T): string;
  /** @internal For text that names entries, as a script does: resolves them once, then makes the value for each tree. */
  link?(text: string, keys: KeyResolver): Link<T>;
  /** @internal Whether `{key}` goes to `link` as it stands, rather than being read. */
  readonly linksReferences?: boolean;
  /** @internal Whether its text is the name of an entry, which is then what a `Key` stands for. */
  readonly namesEntry?: boolean;
}

/** A port type, or a Standard Schema such as zod's. */
export type TypeSource<T> = PortType<T> | StandardSchemaV1<unknown, T>;

export function mismatch(expected: string, value: unknown): never {
  throw new TypeError(`expected ${expected}, not ${showValue(value)}`);
}

export function parseJson(text: string): unknown {
  return JSON.parse(text.replace(/^\s*json:/, ""));
}

export function toPortType<T>(source: TypeSource<T>): PortType<T> {
  if ("~standard" in Object(source)) return fromSchema(source as StandardSchemaV1<unknown, T>);
  if (typeof (source as PortType)?.parse !== "function")
    mismatch("a port type such as t.number, or a Standard Schema", source);
  return source as PortType<T>;
}

/** What text may stand for, likeliest first. A schema does not say which it wants, so each is offered. */
function* readings(text: string, enums: Enums): Generator<unknown> {
  yield text;
  yield parseNumber(text, enums);
  yield parseBoolean(text);
  try {
    yield parseJson(text);
  } catch {
    // Not JSON, so it may be a list.
  }
  const items = text.split(";");
  yield items.map((item) => parseNumber(item, enums) ?? item);
  yield items;
}

const KINDS = /^(?:an? )?(string|number|boolean|array|object|int|bigint|tuple|record|date|map|set)$/;

function fromSchema<T>(schema: StandardSchemaV1<unknown, T>): PortType<T> {
  const standard = schema["~standard"];
  function validate(value: unknown): StandardSchemaV1.Result<T> {
    const result = standard.validate(value);
    if (!(result instanceof Promise)) return result;
    result.catch(() => {});
    throw new TypeError("its schema is asynchronous, but a port is read within a tick");
  }
  /** The kind of value that the schema asks for in place of this one. zod, valibot and ArkType say so in `expected`. */
  function wanted(value: unknown): string | undefined {
    try {
      const issue: (StandardSchemaV1.Issue & { expected?: unknown }) | undefined = validate(value).issues?.[0];
      return KINDS.exec(String(issue?.expected).toLowerCase())?.[1];
    } catch {
      return undefined;
    }
  }
  function refuse(issues: readonly StandardSchemaV1.Issue[]): never {
    const where = issues[0].path?.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    throw new TypeError(where ? `${where}: ${issues[0].message}` : issues[0].message);
  }
  return {
    name: standard.vendor,
    holdsText: (text) => (wanted(text) ?? "string") === "string",
    kind: () => wanted(Number.NaN)?.match(/^(string|number|boolean|array|object)$/)?.[0],
    parse(text, enums) {
      let issues: readonly StandardSchemaV1.Issue[] = [];
      for (const reading of readings(text, enums)) {
        if (reading === undefined) continue;
        const result = validate(reading);
        if (!result.issues) return result.value;
        // A complaint about a field says more than one about the kind of value.
        if (issues.length === 0 || (result.issues[0].path?.length && !issues[0].path?.length)) issues = result.issues;
      }
      return refuse(issues);
    },
    accept(value) {
      const result = validate(value);
      return result.issues ? refuse(result.issues) : result.value;
    },
    format: formatAny,
  };
}

export function formatAny(value: unknown): string {
  return typeof value === "object" ? `json:${JSON.stringify(value)}` : String(value);
}
