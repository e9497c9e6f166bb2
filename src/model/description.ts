import type { Declared } from "../blackboard/declared.ts";
import type { Ports } from "../blackboard/ports.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { SourceFile } from "./source.ts";

/** What a node is, in BehaviorTree.CPP's words. */
export type NodeCategory = "Action" | "Condition" | "Control" | "Decorator" | "SubTree";

/** Something that stands at `offset` (in UTF-16 units) of a file. Trees from code have no file. */
export interface Located {
  readonly file?: SourceFile;
  readonly offset?: number;
}

/** One attribute of a node: its `name`, a port, or a script such as `_skipIf`. */
export interface Attribute {
  readonly name: string;
  /** Text, as in XML. A tree from code may give a port any other value. */
  readonly value: unknown;
  /** Where the attribute's name stands in the node's file. */
  readonly offset?: number;
  /** The entry that a SubTree of format 3 passes, where its name looks like something else: `250`, `{goal}`. */
  readonly key?: string;
}

/** One node, as its author placed it. */
export interface NodeDescription extends Located {
  /** The node's type; for a SubTree, the ID of the tree that it runs. */
  readonly id: string;
  /** Set for a SubTree, and where the file says it, as in `<Action ID="Drive"/>`. */
  readonly category?: NodeCategory;
  /** In the author's order, without `ID`. */
  readonly attributes: readonly Attribute[];
  readonly children: readonly NodeDescription[];
  /** Set for a node of a format 3 file. */
  readonly format?: 3;
  /** The tag of a SubTree of format 3, such as `SubTreePlus`. */
  readonly writtenTag?: string;
  /** A built-in node of format 3 as format 4 spells it. */
  readonly counterpart?: Pick<NodeDescription, "id" | "attributes">;
}

/** One `<BehaviorTree>`. */
export interface TreeDescription extends Located {
  readonly id: string;
  readonly root: NodeDescription;
  /** @internal The ports that a subtree in code declares. */
  readonly ports?: Ports;
  /** @internal Those, and its other entries. */
  readonly declared?: Declared;
  /** What was found amiss while it was read. These count once the tree is used. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** Which way data goes through a port. */
export type PortDirection = "input" | "output" | "inout";

/** A port in a `TreeNodesModel`. */
export interface PortModel extends Located {
  readonly name: string;
  readonly direction: PortDirection;
  readonly type?: string;
  readonly default?: string;
  readonly description?: string;
}

/** The kinds of C++ class that a node may have. */
export const MODEL_KINDS = [
  "condition",
  "sync",
  "stateful",
  "threaded",
  "ros-action",
  "ros-service",
  "control",
  "decorator",
] as const;

/** A `condition` or `sync` node never returns RUNNING. A `threaded` one always does in its first tick. */
export type ModelKind = (typeof MODEL_KINDS)[number];

/** What a `TreeNodesModel` says of a node type or a subtree. */
export interface NodeModel extends Located {
  readonly id: string;
  readonly category: NodeCategory;
  /** Known only of a model that was read from code. */
  readonly kind?: ModelKind;
  /** The node may have more ports than are listed, since its code could not be read in full. */
  readonly hasUnknownPorts?: boolean;
  readonly ports: readonly PortModel[];
}

/** Trees as plain data, before anything is checked. Keys and subtrees are in the terms of format 4. */
export interface Description {
  /** By ID: the file's own trees first, then those that it draws in. */
  readonly trees: ReadonlyMap<string, TreeDescription>;
  /** The file that was asked for, at its `<root>`. */
  readonly origin?: Located;
  /** The files that it includes, however indirectly. */
  readonly included?: readonly SourceFile[];
  /** The tree to run unless the caller names another. */
  readonly main?: string;
  /** Where several describe one ID, the first counts. */
  readonly models: readonly NodeModel[];
  /** What was found amiss while the files were read. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** Whether a node has `_format="3"`, which keeps what it did in format 3 where format 4 has no words for that. */
export function isMarkedAsFormat3({ attributes }: NodeDescription): boolean {
  return attributes.some(({ name, value }) => name === "_format" && value === "3");
}

export function nameOf(description: NodeDescription): string {
  return String(description.attributes.find(({ name }) => name === "name")?.value || description.id);
}
