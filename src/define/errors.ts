import { formatPosition } from "../model/source.ts";
import type { TreeNode } from "./tree-node.ts";

/** A node threw, or its promise was rejected. Every RUNNING node has been halted, and the tree can be ticked again. */
export class NodeError extends Error {
  override readonly name: string = "NodeError";
  readonly path: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** What other nodes threw while they were halted. */
  readonly suppressed: NodeError[] = [];

  constructor(node: TreeNode, problem: string, options?: ErrorOptions) {
    const { position, path } = node;
    super(`${position ? `${formatPosition(position)}: ` : ""}<${node.id}> at ${path} ${problem}`, options);
    this.path = path;
    this.file = position?.file;
    this.line = position?.line;
    this.column = position?.column;
  }
}

/** A node broke a rule of its kind, such as a condition that returns RUNNING. */
export class LogicError extends NodeError {
  override readonly name: string = "LogicError";
}

/** For a wind-down to reject with when work refuses to stop, but will end by itself. Actions fail until then. */
export class StopRefused extends Error {
  override readonly name = "StopRefused";
  readonly ended: PromiseLike<unknown>;

  constructor(message: string, ended: PromiseLike<unknown>) {
    super(message);
    this.ended = ended;
  }
}

/** A node whose progress cannot go on in an edited tree as it is. */
export interface Misfit {
  /**
   * `removed`: it has no partner. `unclear`: another partner is as likely. `changed`: it is another type of node, or
   * its children are others. `state`: its code has changed. `order`: it has moved past the running node.
   * `cleanup`: a cleanup would be lost. `entry`: an entry of this subtree would be.
   */
  readonly cause: "removed" | "unclear" | "changed" | "state" | "order" | "cleanup" | "entry";
  /** As in the old tree, unless the node is new. */
  readonly id: string;
  readonly name: string;
  readonly path: string;
  /** The path, and what is wrong. */
  readonly message: string;
  /** What the node had stored. */
  readonly state: unknown;
  readonly memory: unknown;
}

/** A snapshot cannot be taken or restored, or a tree cannot be swapped. */
export class SnapshotError extends Error {
  override readonly name = "SnapshotError";
  /** The nodes that do not fit an edited tree, if that is why. */
  readonly misfits: readonly Misfit[];

  constructor(message: string, options?: ErrorOptions & { readonly misfits?: readonly Misfit[] }) {
    super(message, options);
    this.misfits = options?.misfits ?? [];
  }
}
