import { type Enums, Layout, type Scope } from "../blackboard/scope.ts";
import { type Definition, define, isDefinition } from "../define/definition.ts";
import { SUBTREE } from "../define/subtree.ts";
import { NodeRecord } from "../engine/node-record.ts";
import type { Description, NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { ownTrees } from "../model/walk.ts";
import { Binder } from "./bind.ts";
import { checkEntryTypes } from "./entry-types.ts";
import { Measurer } from "./measure.ts";
import { openScope } from "./open-scope.ts";
import { Problems } from "./problems.ts";
import { checkShape } from "./shape.ts";

/** What the nodes of a description mean. */
export interface NodeOptions<Nodes extends Definition = Definition> {
  /** The node types that the trees use. Of two with one ID, the later wins. */
  readonly nodes?: readonly Nodes[];
  /** Names for numbers, in scripts and literals. A TypeScript enum will do. */
  readonly enums?: Readonly<Record<string, number | string>>;
  /** Gives a definition for a node whose type is not in `nodes`. */
  readonly standIn?: (node: NodeDescription, description: Description) => Definition<unknown> | undefined;
}

/** The nodes that a file may use without defining them. */
export interface Builtins {
  readonly ids: Iterable<string>;
  find(node: NodeDescription): Definition | undefined;
}

/** Gives what is to be the next child of `parent`, or the root, in place of what the description has there. */
export type Swap = (parent: NodeRecord | undefined) => Pick<NodeRecord, "description" | "definition">;

/** Holds the place of an unknown node, so that the problems below it are found too. */
export const UNKNOWN: Definition = define("Unknown", "control", {});

function byId(nodes: readonly Definition[]): Map<string, Definition> {
  if (!Array.isArray(nodes)) throw new TypeError('"nodes" takes an array of definitions: nodes: [BatteryOk, Drive].');
  const stray = nodes.findIndex((node) => !isDefinition(node));
  if (stray >= 0) {
    const hint = Array.isArray(nodes[stray]) ? " Spread a list: nodes: [...list]." : "";
    throw new TypeError(`"nodes" takes definitions, such as what condition() returns.${hint}`);
  }
  return new Map(nodes.map((node) => [node.id, node]));
}

/** Turns the trees of a description into node records, and collects what is wrong with them. It throws nothing. */
export class Expander {
  readonly problems = new Problems();
  readonly measurer: Measurer;
  private readonly description: Description;
  private readonly definitions: Map<string, Definition>;
  private readonly builtins: Builtins | undefined;
  private readonly standIn: NodeOptions["standIn"];
  private readonly enums: Enums;
  readonly subtreeModels = new Map<string, NodeModel>();
  private readonly binder = new Binder(this.problems);

  constructor(description: Description, { nodes = [], enums = {}, standIn }: NodeOptions, builtins?: Builtins) {
    this.description = description;
    this.definitions = byId(nodes);
    this.builtins = builtins;
    this.standIn = standIn;
    this.enums = new Map(Object.entries(enums).filter((pair): pair is [string, number] => typeof pair[1] === "number"));
    this.measurer = new Measurer(description, this.problems, this.subtreeModels);
    for (const model of description.models) {
      if (model.category === "SubTree" && !this.subtreeModels.has(model.id)) this.subtreeModels.set(model.id, model);
    }
    this.problems.adopt(description.diagnostics);
    for (const tree of ownTrees(description)) this.problems.adopt(tree.diagnostics);
  }

  /** The ID of every node type that has a definition. */
  get knownIds(): string[] {
    return [...this.definitions.keys(), ...(this.builtins?.ids ?? [])];
  }

  /** The nodes of a tree that the measurer has passed, in depth-first order. Those of no known type are `UNKNOWN`. */
  expand(tree: TreeDescription, swap?: Swap): NodeRecord[] {
    const { problems, binder } = this;
    const records: NodeRecord[] = [];
    const withPorts: NodeRecord[] = [];
    const add = (written: NodeDescription, parent: NodeRecord | undefined, scope: Scope): void => {
      const swapped = swap?.(parent);
      const node = swapped?.description ?? written;
      const definition = swapped?.definition ?? (node.category === "SubTree" ? SUBTREE : this.definitionOf(node));
      const record = new NodeRecord(records.length, definition, node, parent, scope, tree.id);
      records.push(record);
      if (definition === UNKNOWN) binder.bindScripts(record);
      else checkShape(record, binder.bind(record), problems);
      if (record.bindings.length > 0) withPorts.push(record);
      if (definition !== SUBTREE) {
        for (const child of node.children) add(child, record, scope);
        // A copy has no room to grow.
        if (node.children.length > 1) record.children = record.children.slice();
        return;
      }
      const inner = this.measurer.recursive.has(node) ? undefined : this.description.trees.get(node.id);
      if (inner !== undefined) add(inner.root, record, openScope(record, this.subtreeModels.get(node.id), problems));
    };
    add(tree.root, undefined, new Layout(this.enums).root);
    checkEntryTypes(withPorts, problems);
    return records;
  }

  private definitionOf(node: NodeDescription): Definition {
    return (
      this.definitions.get(node.id) ?? this.builtins?.find(node) ?? this.standIn?.(node, this.description) ?? UNKNOWN
    );
  }
}
