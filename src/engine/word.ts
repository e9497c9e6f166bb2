import { type Code, IDLE, RUNNING } from "../model/status.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";

// A tree keeps one small integer for each node, its word: a status, some flags, and the index of the running child.
// SKIPPED is no status to remember, and these two bits make it IDLE.
export const STATUS_BITS = 3;
/** On a series: some child has answered in this activation, so the series as a whole was not skipped. */
export const ANSWERED = 4;
/** On a policy: until a running child has a result, it would do nothing but tick those. */
export const WAITING = 4;
/** On an action: a pause halted it, and it keeps RUNNING only so that its parents keep their place. */
export const SUSPENDED = 4;
/** Its parent has ticked it in the call that is under way. */
export const REACHED = 8;
/** On a parent: it only waits for its one running child, so a tick may pass it by. */
export const PASSING = 16;
export const BRANCH_SHIFT = 5;

export const statusOf = (tree: TreeState, node: NodeRecord): Code => tree.words[node.slot] & STATUS_BITS;

/** The status that observers were last told. */
export const shownStatus = (tree: TreeState, node: NodeRecord): Code => {
  return node.form === ACTION && (tree.words[node.slot] & SUSPENDED) !== 0 ? IDLE : statusOf(tree, node);
};

export const markRunning = (tree: TreeState, node: NodeRecord): void => {
  if (tree.journal !== undefined) tree.journal.change(node, RUNNING);
  tree.words[node.slot] = RUNNING;
};

export const markFinished = (tree: TreeState, node: NodeRecord, status: Code): void => {
  if (tree.journal !== undefined) tree.journal.result(node, status);
  tree.words[node.slot] = status & STATUS_BITS;
};
