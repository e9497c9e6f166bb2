import { spell } from "../blackboard/keys.ts";
import { Namesakes } from "../blackboard/namesakes.ts";
import { formatAny } from "../blackboard/port-type.ts";
import { Layout, referencedKey, Scope } from "../blackboard/scope.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Program } from "../engine/tree-state.ts";
import { oncePer } from "../model/collections.ts";
import type { MatchNode } from "../model/match/match.ts";
import { checksumOf } from "./checksum.ts";
import { freshShape, type Shape } from "./shape.ts";

/**
 * All that is needed of a tree to carry its progress into an edited one. It is text, so that snapshots share it, no
 * database reorders it, and `===` says whether two trees are the same.
 */
export type Outline = string;

/** How a node is run. The last four have a `tick` of their own; `cleaner` and `catcher` give a child work in a halt. */
export type Form =
  | ("condition" | "syncAction" | "action")
  | ("subtree" | "sequence" | "fallback" | "reactive" | "branch" | "mapping" | "loop" | "quorum")
  | ("decorator" | "control" | "cleaner" | "catcher");

type Type = [id: string, form: Form, shape?: Shape, stateVersion?: number];
type Row = [type: number, childCount: number, attributes?: Record<string, string>];
type Pairs = [key: string, text: string][];
type ScopeRow = [subtreeUid: number, autoremap: Scope["autoremap"], remapped: Pairs, literals: Pairs];
/** Snapshots hold this. The nodes are in depth-first order, and one that repeats another is that one's index. */
type Stored = [version: 1, id: string, types: Type[], nodes: (Row | number)[], scopes: ScopeRow[]];

/** A longer literal is only told from others. */
const LONGEST_LITERAL = 80;

function formOf({ kind, behavior, isSubtree }: NodeRecord): Form {
  const { proceedOn, results, reactive, next, rounds, quorum, cleanupChild, lastTickChild } = behavior;
  if (isSubtree) return "subtree";
  if (proceedOn) return results ? "mapping" : reactive ? "reactive" : proceedOn === "SUCCESS" ? "sequence" : "fallback";
  if (next ?? rounds ?? quorum) return next ? "branch" : rounds ? "loop" : "quorum";
  return cleanupChild ? "cleaner" : lastTickChild ? "catcher" : kind;
}

function literalText(value: unknown, format = formatAny): string {
  let text: string;
  try {
    text = spell(value, format);
  } catch {
    // Code may give a value that has no text, such as one with a cycle.
    text = typeof value;
  }
  if (referencedKey(text, "=") !== undefined) return JSON.stringify(text);
  return text.length > LONGEST_LITERAL ? `#${checksumOf(text)}` : text;
}

/** A literal is spelt as its port reads it, so `1.0` in a file and `1` in code are the same. */
function attributesOf({ description, bindings, id, name: ownName }: NodeRecord): Pairs {
  const pairs = (description.counterpart ?? description).attributes.flatMap(({ name, value }): Pairs => {
    if (name === "_description" || (name === "name" && ownName === id)) return [];
    const { key, constant, type } = bindings.find((each) => each.name === name) ?? {};
    if (key !== undefined) return [[name, `{${key}}`]];
    if (constant === undefined && typeof value === "string") return [[name, value]];
    return [[name, literalText(constant ?? value, type?.format)]];
  });
  return pairs.sort();
}

function describe({ id, records, layout }: Program): Stored {
  const types = new Map<Definition | string, [number, Type]>();
  const seen = new Map<string, number>();
  const scopes: ScopeRow[] = layout.scopes.map(({ autoremap, remapped, slots }) => {
    const given = [...slots].filter(([, slot]) => layout.initialVersions[slot] > 0);
    const literals: Pairs = given.map(([key, slot]) => [key, literalText(layout.initial[slot])]);
    return [0, autoremap, [...remapped].sort(), literals.sort()];
  });
  const nodes = records.map((node) => {
    const { definition, parent, scope, behavior, children, index } = node;
    if (parent !== undefined && parent.scope !== scope) scopes[scope.index][0] = parent.uid;
    const sort = node.isSubtree ? node.id : definition;
    if (!types.has(sort)) {
      const shape = freshShape(node);
      const type: Type = [node.description.counterpart?.id ?? node.id, formOf(node)];
      if (behavior.stateVersion !== undefined) type.push(shape, behavior.stateVersion);
      else if (Object.keys(shape).length > 0) type.push(shape);
      types.set(sort, [types.size, type]);
    }
    const row: Row = [types.get(sort)?.[0] as number, children.length];
    const attributes = attributesOf(node);
    if (attributes.length > 0) row.push(Object.fromEntries(attributes));
    const text = JSON.stringify(row);
    if (seen.has(text)) return seen.get(text) as number;
    seen.set(text, index);
    return row;
  });
  return [1, id, Array.from(types.values(), ([, type]) => type), nodes, scopes];
}

/** Layout, comments and the order of attributes do not count, nor whether the tree came from code or a file. */
export const outlineOf = oncePer((program: Program): Outline => JSON.stringify(describe(program)));

/** A node of an outline that has been read. */
export interface OutlineNode extends MatchNode {
  readonly uid: number;
  readonly form: Form;
  readonly shape: Shape;
  readonly stateVersion: number;
  readonly above: OutlineNode | undefined;
  readonly branch: number;
  readonly children: OutlineNode[];
  /** Just past the uid of its last descendant. */
  end: number;
  /** It has no slots but for the literals of subtrees, whose text is in its layout's `initial`. */
  readonly scope: Scope;
}

export interface ReadOutline {
  /** A node's index is its `uid` less one. */
  readonly nodes: readonly OutlineNode[];
  readonly layout: Layout;
  /** By the index of a scope: its SubTree. */
  readonly subtrees: readonly (OutlineNode | undefined)[];
  pathOf(node: OutlineNode): string;
}

export function readOutline(outline: Outline): ReadOutline {
  const [, treeId, types, rows, scopeRows]: Stored = JSON.parse(outline);
  const layout = new Layout();
  const nodes: OutlineNode[] = [];
  const subtrees: (OutlineNode | undefined)[] = [];
  function open(scope: Scope, subtree?: OutlineNode): Scope {
    const [, , remapped, literals] = scopeRows[subtrees.push(subtree) - 1];
    for (const [key, parentKey] of remapped) scope.remap(key, parentKey);
    for (const [key, text] of literals) scope.define(key, text);
    return scope;
  }
  function read(above: OutlineNode | undefined, branch: number, scope: Scope): OutlineNode {
    const row = rows[nodes.length];
    const [type, childCount, given] = (typeof row === "number" ? rows[row] : row) as Row;
    const [id, form, shape = {}, stateVersion = 0] = types[type];
    const { name = id, ...rest } = given ?? {};
    const uid = nodes.length + 1;
    // One literal: a spread would give each node a shape of its own, and slow all that reads them.
    const node: OutlineNode = {
      uid,
      parent: above?.uid ?? 0,
      id,
      name,
      category: form === "subtree" ? "SubTree" : undefined,
      attributes: Object.entries(rest),
      form,
      shape,
      stateVersion,
      above,
      branch,
      children: [],
      end: 0,
      scope,
    };
    nodes.push(node);
    const [subtreeUid, autoremap] = scopeRows[subtrees.length] ?? [];
    const inner = subtreeUid === uid ? open(new Scope(layout, scope, name, autoremap), node) : scope;
    for (let index = 0; index < childCount; index++) node.children.push(read(node, index, inner));
    node.end = nodes.length + 1;
    return node;
  }
  read(undefined, 0, open(layout.root));
  const labels = new Map<OutlineNode, string[]>();
  function pathOf({ above, name, branch }: OutlineNode): string {
    if (above === undefined) return `${treeId}/${name}`;
    const namesakes = new Namesakes();
    const siblings = labels.get(above) ?? above.children.map((child) => namesakes.label(child.name));
    labels.set(above, siblings);
    return `${pathOf(above)}/${siblings[branch]}`;
  }
  return { nodes, layout, subtrees, pathOf };
}
