import type { NodeDescription } from "../model/description.ts";
import type { SourcePosition } from "../model/source.ts";
import type { Definition, NodeKind } from "./definition.ts";

/** A node of a blueprint, with subtrees expanded. Every tree of that blueprint shares it. */
export interface TreeNode {
  /** Its number in depth-first order, from 1, as in BehaviorTree.CPP. */
  readonly uid: number;
  /** Its type; for a SubTree, the ID of the tree that it runs. */
  readonly id: string;
  /** Its `name` attribute, or else its ID. */
  readonly name: string;
  /** The tree's ID and the names down to this node: `Patrol/Sequence/MoveTo`. Namesakes are `MoveTo[2]`… */
  readonly path: string;
  readonly kind: NodeKind;
  readonly isSubtree: boolean;
  readonly definition: Definition;
  /** The node as its author wrote it. */
  readonly description: NodeDescription;
  readonly position: SourcePosition | undefined;
  readonly parent: TreeNode | undefined;
  readonly children: readonly TreeNode[];
}

/** Why a node was halted. */
export interface HaltCause {
  /**
   * `result`: the answer of `node` led its parents elsewhere. `preempted`: the action `node` is about to start.
   * `timeout`, `while`, `intercepted` and `error` happened at `node`. `caller` and `pause` came from outside.
   * `swap`: the new tree has changed `node`, or lacks it.
   */
  readonly kind: "result" | "preempted" | "timeout" | "while" | "intercepted" | "error" | "caller" | "pause" | "swap";
  readonly node: TreeNode | undefined;
  /** In words: "BatteryOk failed". */
  readonly message: string;
}

/** What an observer hears of `tree.swap`. */
export interface Swap {
  /** The nodes of the tree before it. */
  readonly oldNodes: readonly TreeNode[];
  /** The node of the new tree that an old one has become, if any. */
  partnerOf(old: TreeNode): TreeNode | undefined;
}

/** Picks nodes by ID, name or path, by definition, or by a test. */
export type Selector = string | Definition | ((node: TreeNode) => boolean);

export function matches(selector: Selector, node: TreeNode): boolean {
  if (typeof selector !== "string") return "behavior" in selector ? node.definition === selector : selector(node);
  return node.id === selector || node.name === selector || (selector.includes("/") && node.path === selector);
}
