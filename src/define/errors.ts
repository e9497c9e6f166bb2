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

/** A snapshot cannot be taken or restored. */
export class SnapshotError extends Error {
  override readonly name = "SnapshotError";
}
