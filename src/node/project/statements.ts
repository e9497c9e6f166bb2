import type { Blueprint } from "../../compile/blueprint.ts";
import { matches } from "../../define/tree-node.ts";
import { slotOfKey } from "../../verify/entries/entry-plan.ts";
import type { JsonPath } from "./json-schema.ts";
import { KINDS, PROJECT_SCHEMA, PROPERTIES, type TreeEntry } from "./schema.ts";

/** What is to be proved of a tree and what may be assumed, as an entry of the project or flags say it. */
export type Said = Omit<TreeEntry, "file" | "tree">;

/** One property or declaration. Taken one by one, each can be overridden, left out, or blamed for an error. */
export interface Statement {
  readonly field: keyof Said;
  /** One text of a list, or the whole of a field that is none. */
  readonly value: string | number | boolean;
  /** Where the project has it. A flag has no place. */
  readonly at?: JsonPath;
}

const { file: _file, tree: _tree, ...FIELDS } = PROJECT_SCHEMA.properties.verify.items.properties;
const LEAF_KINDS: readonly (keyof Said)[] = ["condition", "sync", "async", "stateful"];

export function statementsOf(said: Said | undefined, at?: JsonPath): Statement[] {
  return (Object.keys(FIELDS) as (keyof Said)[]).flatMap((field): Statement[] => {
    const value = said?.[field];
    if (typeof value !== "object") return value === undefined ? [] : [{ field, value, at: at && [...at, field] }];
    return value.map((text, index) => ({ field, value: text, at: at && [...at, field, index] }));
  });
}

export const isProperty = ({ field, value }: Statement): boolean => field in PROPERTIES && value !== false;

const keyOf = ({ value }: Statement): string => String(value).split("=")[0];

const hasNode = ({ nodes }: Blueprint<never>, name: string): boolean => nodes.some((node) => matches(name, node));

/** Gives each name of a declaration such as `Say,Log` a statement of its own. */
export function byName(statements: readonly Statement[], blueprint: Blueprint<never>): Statement[] {
  return statements.flatMap((statement) => {
    const text = String(statement.value);
    const isList = statement.field === "fixed" || (statement.field in KINDS && !hasNode(blueprint, text));
    if (!isList) return statement;
    return text.split(",").map((name) => ({ ...statement, value: name.trim() }));
  });
}

/** Whether the tree has the node or the key that a declaration is about. */
export function concerns(statement: Statement, blueprint: Blueprint<never>): boolean {
  if (statement.field in KINDS) return hasNode(blueprint, String(statement.value));
  if (statement.field !== "set" && statement.field !== "fixed") return true;
  try {
    return slotOfKey(blueprint, keyOf(statement)) >= 0;
  } catch {
    return false;
  }
}

function contradicts(a: Statement, b: Statement): boolean {
  if (a.field === "set") return b.field === "set" && keyOf(a) === keyOf(b);
  return LEAF_KINDS.includes(a.field) && LEAF_KINDS.includes(b.field) && a.value === b.value;
}

/** Joins layers of statements. A later layer overrides what an earlier one says of the same node or key. */
export function layered(...layers: (readonly Statement[])[]): Statement[] {
  return layers.flatMap((layer, index) => {
    const later = layers.slice(index + 1).flat();
    return layer.filter((statement) => !later.some((other) => contradicts(statement, other)));
  });
}

export function saidBy(statements: readonly Statement[]): Said {
  const said: Record<string, unknown> = {};
  for (const { field, value } of statements) {
    said[field] = FIELDS[field].type === "array" ? [...new Set(said[field] as unknown[]).add(value)] : value;
  }
  return said;
}
