import { spell } from "../blackboard/keys.ts";
import type { PortType } from "../blackboard/port-type.ts";
import { type EntryAddress, referencedKey } from "../blackboard/scope.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { type Taken, takenBy } from "../compile/warnings/port-text.ts";
import { CATEGORIES } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { NodeCategory, PortDirection } from "../model/description.ts";
import type { SourcePosition } from "../model/source.ts";
import { previewText } from "./preview.ts";

/** A port that a type of node declares. */
export interface OutlinePort {
  readonly name: string;
  readonly direction: PortDirection;
  readonly type?: string;
  /** What its text stands for, if that is no value. */
  readonly takes?: Exclude<Taken, "value">;
  readonly default?: string;
  readonly description?: string;
}

/** One node of an {@link Outline}. */
export interface OutlineNode {
  /** Its number in depth-first order, from 1. */
  readonly uid: number;
  /** The `uid` of its parent; 0 for the root. A subtree's root is the child of its SubTree node. */
  readonly parent: number;
  /** Its type; for a SubTree, the ID of the tree that it runs. */
  readonly id: string;
  readonly name: string;
  readonly category: NodeCategory;
  /** Ports and scripts as the author wrote them, without `name`. */
  readonly attributes: readonly (readonly [name: string, text: string])[];
  /** The blackboard that its ports see: the path of a subtree instance, or empty for the main tree's. */
  readonly scope: string;
  /** For a port that names an entry: the entry that it reaches, after all remapping. */
  readonly entries?: readonly { readonly port: string; readonly scope: string; readonly key: string }[];
  /** Where it stands in its file, and the text of that line. */
  readonly source?: SourcePosition & { readonly text: string };
}

/** The shape of a tree as JSON data, with subtrees expanded. */
export interface Outline {
  /** The ID of the main tree. */
  readonly id: string;
  /** In depth-first order: a node's index is its `uid` less one. */
  readonly nodes: readonly OutlineNode[];
  /** The ports of each type of node that the tree uses. */
  readonly models: readonly { readonly id: string; readonly ports: readonly OutlinePort[] }[];
}

/** A file may be one long line, which every node would then repeat. */
const LONGEST_LINE = 240;

/** The outline of a blueprint. */
export function outlineOf(blueprint: Blueprint<never>): Outline {
  const { id, records } = blueprint;
  const types = new Map(records.filter((node) => !node.isSubtree).map((node) => [node.id, node]));
  return {
    id,
    nodes: records.map(outlineNode),
    models: Array.from(types, ([type, node]) => ({ id: type, ports: portsOf(node) })),
  };
}

function outlineNode(node: NodeRecord): OutlineNode {
  const entries = addressesOf(node).map(([port, { scope, key }]) => ({ port, scope: scope.path, key }));
  return {
    uid: node.uid,
    parent: node.parent?.uid ?? 0,
    id: node.id,
    name: node.name,
    category: node.isSubtree ? "SubTree" : CATEGORIES[node.kind],
    attributes: node.description.attributes
      .filter(({ name }) => name !== "name")
      .map(({ name, value }) => [name, asText(value)]),
    scope: node.scope.path,
    entries: entries.length > 0 ? entries : undefined,
    source: sourceOf(node),
  };
}

/** A SubTree declares no ports, but its remappings name entries too. */
function addressesOf({ isSubtree, bindings, description, scope }: NodeRecord): [string, EntryAddress][] {
  if (!isSubtree) {
    return bindings.filter(({ slot }) => slot >= 0).map(({ name, slot }) => [name, scope.layout.addresses[slot]]);
  }
  return description.attributes.flatMap(({ name, value }) => {
    const key = typeof value === "string" ? referencedKey(value, name) : undefined;
    return key === undefined ? [] : [[name, scope.locate(key)]];
  });
}

function sourceOf({ position, description }: NodeRecord): OutlineNode["source"] {
  if (position === undefined || description.file === undefined) return undefined;
  const line = description.file.line(position.line);
  const start = line.length > LONGEST_LINE ? position.column - 1 : 0;
  return { ...position, text: line.slice(start, start + LONGEST_LINE) };
}

function portsOf({ bindings }: NodeRecord): OutlinePort[] {
  return bindings.map(({ name, port }) => ({
    name,
    direction: port.direction,
    type: port.type.name,
    ...takesOf(port.type),
    default: port.default === undefined ? undefined : asText(port.default),
    description: port.description,
  }));
}

function takesOf(type: PortType): Pick<OutlinePort, "takes"> {
  const takes = takenBy(type);
  return takes === "value" ? {} : { takes };
}

function asText(value: unknown): string {
  return spell(value, previewText);
}
