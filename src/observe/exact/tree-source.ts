import type { Need, Port } from "../../blackboard/ports.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition, NodeKind } from "../../define/definition.ts";
import { SUBTREE } from "../../define/subtree.ts";
import { t } from "../../define/t.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { NodeCategory, NodeModel, PortDirection } from "../../model/description.ts";
import type { SourceFile } from "../../model/source.ts";
import type { Result } from "../../model/status.ts";
import { builtinOf } from "../../xml/builtins.ts";
import { type Exact, toExact } from "./exact-value.ts";

/** The fields of a node type that are data, and that the engine heeds. */
export const FLAGS = [
  "settles",
  "assigns",
  "forgetsOnHalt",
  "hosts",
  "preempts",
  "outlastsStart",
  "waitForHalts",
  "windDown",
  "windDownMs",
  "restorable",
  "onInterrupted",
  "concurrent",
  "waits",
  "proceedOn",
  "reactive",
  "repeatOn",
  "endsTick",
  "results",
] as const;

/** The callbacks of a node type that the engine calls while a tree runs. */
export const CALLBACKS = [
  "state",
  "memory",
  "tick",
  "canStart",
  "onStart",
  "onHalted",
  "onPaused",
  "cleanupChild",
  "lastTickChild",
  "waitsFor",
  "settledAt",
  "rounds",
  "quorum",
] as const;

// biome-ignore lint/suspicious/noExplicitAny: the types of the flags are the engine's own, and are not shipped.
type Flag = any;

/** A port of a {@link RecordedType}. */
export interface RecordedPort {
  readonly name: string;
  readonly direction: PortDirection;
  readonly need: Need;
  /** The name of its type. */
  readonly type: string;
  /** Its type's name in `t`, if it is one of those. */
  readonly standard?: string;
  /** Empty text is a value. */
  readonly textual?: boolean;
  readonly default?: Exact;
}

/** What the engine knew of one of the program's own types of node. */
export interface RecordedType {
  readonly id: string;
  readonly kind: NodeKind;
  readonly ports: readonly RecordedPort[];
  /** Such as `preempts` and `onInterrupted`, as its definition gave them. */
  readonly flags: { readonly [Name in (typeof FLAGS)[number]]?: Flag };
  readonly callbacks: readonly (typeof CALLBACKS)[number][];
  /** What its `next` gave, by {@link branchKey}. */
  readonly next?: Readonly<Record<string, number | Result>>;
}

/** One node as its author placed it. */
export interface RecordedNode {
  readonly id: string;
  readonly category?: NodeCategory;
  readonly attributes: readonly { readonly name: string; readonly value: Exact; readonly key?: string }[];
  /** How many children it has. A SubTree has one. */
  readonly children: number;
  /** An index in `types`. A built-in node has none. */
  readonly type?: number;
  readonly format?: 3;
  /** An index in `files`, and its place in that text. */
  readonly file?: number;
  readonly offset?: number;
}

/** All that it takes to build a tree again with none of its program's code, as JSON data. */
export interface TreeSource {
  /** The ID of the main tree. */
  readonly main: string;
  /** The file that was loaded, then those that it drew in. A tree in code has none. */
  readonly files: readonly { readonly name: string; readonly text: string }[];
  /** In depth-first order, with subtrees expanded. */
  readonly nodes: readonly RecordedNode[];
  readonly types: readonly RecordedType[];
  readonly subtreeModels: readonly NodeModel[];
  readonly enums: Readonly<Record<string, number>>;
}

export const branchKey = (index: number, result: Result, childCount: number) => `${index}/${childCount} ${result}`;

/** Whether a replay can run the node itself. The tree that RunTree runs is the program's. */
export function isBuiltin({ definition, description, hosts }: NodeRecord): boolean {
  return definition === SUBTREE || (!hosts && builtinOf(description.id, description) === definition);
}

/** A port as JSON data. */
export function recordPort([name, { direction, need, type, default: value }]: [string, Port]): RecordedPort {
  const standard = Object.entries(t).find(([, each]) => each === type)?.[0];
  const fallback = value === undefined ? undefined : toExact(value);
  return { name, direction, need, type: type.name, standard, textual: type.textual, default: fallback };
}

function recordType({ id, kind, ports, behavior }: Definition, nodes: readonly NodeRecord[]): RecordedType {
  const { next } = behavior;
  const branches: Record<string, number | Result> = {};
  for (const count of new Set(next && nodes.map(({ children }) => children.length))) {
    for (let index = 0; index < count; index++) {
      for (const result of ["SUCCESS", "FAILURE", "SKIPPED"] as const)
        branches[branchKey(index, result, count)] = next?.(index, result, count) as Result;
    }
  }
  return {
    id,
    kind,
    ports: Object.entries(ports).map(recordPort),
    flags: Object.fromEntries(FLAGS.flatMap((name) => (behavior[name] === undefined ? [] : [[name, behavior[name]]]))),
    callbacks: CALLBACKS.filter((name) => behavior[name] !== undefined),
    next: next && branches,
  };
}

/** The source of a blueprint. */
export function sourceOf(blueprint: Blueprint<never>): TreeSource {
  const { id: main, records, description, layout } = blueprint;
  const files = new Map<SourceFile, number>();
  const types = new Map<Definition, { readonly index: number; readonly nodes: NodeRecord[] }>();
  function numberOf(file: SourceFile | undefined): number | undefined {
    if (file !== undefined && !files.has(file)) files.set(file, files.size);
    return file && files.get(file);
  }
  function typeOf(node: NodeRecord): number {
    const type = types.get(node.definition) ?? { index: types.size, nodes: [] };
    types.set(node.definition, type);
    type.nodes.push(node);
    return type.index;
  }
  for (const file of [description.origin?.file, ...(description.included ?? [])]) numberOf(file);
  const nodes = records.map((node): RecordedNode => {
    const { id, category, attributes, format, file, offset } = node.description;
    return {
      id,
      category,
      attributes: attributes.map(({ name, value, key }) => ({ name, value: toExact(value), key })),
      children: node.children.length,
      type: isBuiltin(node) ? undefined : typeOf(node),
      format,
      file: numberOf(file),
      offset,
    };
  });
  const subtreeModels = description.models
    .filter(({ category }) => category === "SubTree")
    .map(({ id, category, ports }) => ({
      id,
      category,
      ports: ports.map(({ name, direction, type, default: value }) => ({ name, direction, type, default: value })),
    }));
  return {
    main,
    files: Array.from(files.keys(), ({ name, text }) => ({ name, text })),
    nodes,
    types: Array.from(types, ([definition, { nodes }]) => recordType(definition, nodes)),
    subtreeModels,
    enums: Object.fromEntries(layout.enums),
  };
}
