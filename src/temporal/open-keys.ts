import {
  Backoff,
  builtinNodes,
  type Definition,
  ForEach,
  KeepRunningUntilFailure,
  LoopBool,
  LoopDouble,
  LoopInt,
  LoopString,
  Repeat,
  RetryUntilSuccessful,
  SequenceWithMemory,
  type Transition,
  type TreeNode,
} from "../index.ts";
import { sendable } from "./values.ts";

/** The key of a halted or failed step that may have taken effect, and was not undone. */
export interface OpenKey {
  readonly path: string;
  readonly key: string;
  /** As JSON. */
  readonly inputs: string;
  /** The path of the node within which a new start is the same step. */
  readonly within: string;
}

const LOOPS: readonly Definition[] = [
  Repeat,
  KeepRunningUntilFailure,
  ForEach,
  LoopBool,
  LoopDouble,
  LoopInt,
  LoopString,
];
const RETRIES: readonly Definition[] = [RetryUntilSuccessful, Backoff];

const keepsPlace = ({ parent }: TreeNode): boolean => parent?.definition === SequenceWithMemory;

/** The outermost node that tries `step` again until it succeeds, with no loop between the two. */
function triesAgain(step: TreeNode): TreeNode | undefined {
  let found: TreeNode | undefined;
  for (let node = step; ; ) {
    if (keepsPlace(node) || RETRIES.includes(node.definition)) found = node;
    const { parent } = node;
    const isKnown = parent?.isSubtree || builtinNodes.includes(parent?.definition as never);
    if (parent === undefined || !isKnown || LOOPS.includes(parent.definition)) return found;
    node = parent;
  }
}

/** When a retry or a SequenceWithMemory starts such a step again, that is the same step, and must not take effect twice. */
export class OpenKeys {
  private readonly byPath: Map<string, OpenKey>;

  constructor(earlier: readonly OpenKey[] = []) {
    this.byPath = new Map(earlier.map((open) => [open.path, open]));
  }

  get all(): OpenKey[] {
    return [...this.byPath.values()];
  }

  keep(node: TreeNode, key: string, inputs: unknown): void {
    const { path } = node;
    const within = triesAgain(node)?.path;
    if (within !== undefined) this.byPath.set(path, { path, key, inputs: JSON.stringify(sendable(inputs)), within });
  }

  drop(path: string): void {
    this.byPath.delete(path);
  }

  take(path: string, inputs: unknown): string | undefined {
    const open = this.byPath.get(path);
    this.drop(path);
    return open !== undefined && open.inputs === JSON.stringify(sendable(inputs)) ? open.key : undefined;
  }

  /** Drops those that an edited tree no longer tries again in the same way. */
  review(nodes: readonly TreeNode[]): void {
    for (const { path, within } of this.all) {
      const node = nodes.find((each) => each.path === path);
      if (node === undefined || triesAgain(node)?.path !== within) this.drop(path);
    }
  }

  /** The trying is over when a retry ends, or a SequenceWithMemory moves on. */
  readonly observe = ({ node, from, to }: Transition): void => {
    if (this.byPath.size === 0) return;
    const isOver = keepsPlace(node) ? to === "SUCCESS" || to === "SKIPPED" : from === "RUNNING";
    for (const { path, within } of isOver ? this.all : []) if (within === node.path) this.drop(path);
  };
}
