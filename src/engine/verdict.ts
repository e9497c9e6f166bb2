import type { TreeNode } from "../define/tree-node.ts";
import { type Code, FAILURE, IDLE, STATUSES, type Status } from "../model/status.ts";
import type { NodeRecord } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";

// A verdict says which node gave the answer that is on its way up the tree. It is one small integer, so that a tick
// allocates nothing for it: the node's index, whether `tree.reason` goes with it, and the status.
const STATUS_MASK = 7;
const HAS_REASON = 8;
export const INDEX_SHIFT = 4;

export const verdictOf = (index: number, status: Code, hasReason: boolean): number => {
  return (index << INDEX_SHIFT) | (hasReason ? HAS_REASON : 0) | status;
};

export const setVerdict = (tree: TreeState, node: NodeRecord, status: Code): Code => {
  tree.verdict = (node.index << INDEX_SHIFT) | status;
  return status;
};

/** As `setVerdict`; a FAILURE keeps its `reason`. */
export const giveVerdict = (tree: TreeState, node: NodeRecord, status: Code, reason: string | undefined): Code => {
  const hasReason = reason !== undefined && status === FAILURE;
  tree.verdict = verdictOf(node.index, status, hasReason);
  if (hasReason) tree.reason = reason;
  return status;
};

export const verdictStatus = (verdict: number): Code => {
  return verdict < 0 ? IDLE : verdict & STATUS_MASK;
};

export const hasReason = (verdict: number): boolean => verdict >= 0 && (verdict & HAS_REASON) !== 0;

export const verdictIndex = (verdict: number): number => verdict >> INDEX_SHIFT;

export const verdictReason = ({ verdict, reason }: TreeState): string | undefined =>
  hasReason(verdict) ? reason : undefined;

export interface Verdict {
  readonly node: NodeRecord;
  readonly status: Status;
  readonly reason: string | undefined;
}

export function readVerdict(tree: TreeState, verdict = tree.verdict, reason = tree.reason): Verdict | undefined {
  if (verdict < 0) return undefined;
  return {
    node: tree.records[verdictIndex(verdict)],
    status: STATUSES[verdict & STATUS_MASK],
    reason: hasReason(verdict) ? reason : undefined,
  };
}

const VERBS = { IDLE: "is idle", RUNNING: "runs", SUCCESS: "succeeded", FAILURE: "failed", SKIPPED: "was skipped" };

export function describeVerdict({ node, status, reason }: Verdict): string {
  return `${node.name} ${VERBS[status]}${reason === undefined ? "" : `: ${reason}`}`;
}

/** Which node caused a tree's FAILURE, and why. */
export interface Failure {
  /** A leaf, unless a parent failed of its own accord, as Timeout does. */
  readonly node: TreeNode;
  readonly name: string;
  readonly path: string;
  /** From `fail(reason)` or the engine. A node that just returned FAILURE has none. */
  readonly reason: string | undefined;
}

export function readFailure(tree: TreeState): Failure {
  const { node, status, reason } = readVerdict(tree) ?? { node: tree.records[0], status: "FAILURE" };
  const turned = status === "FAILURE" ? reason : `it ${VERBS[status]}, which a node above it turns into FAILURE`;
  return { node, name: node.name, path: node.path, reason: turned };
}
