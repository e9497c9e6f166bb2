import { type Code, IDLE, RUNNING, SKIPPED, STATUS_BITS, SUSPENDED } from "../model/status.ts";
import { emit } from "../run/observers.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import { EVENTFUL, OBSERVED, type TreeState } from "./tree-state.ts";

export const statusOf = (tree: TreeState, node: NodeRecord): Code => {
  return tree.words[node.slot] & STATUS_BITS;
};

/** The status that observers were last told. */
export const shownStatus = (tree: TreeState, node: NodeRecord): Code => {
  return node.form === ACTION && (tree.words[node.slot] & SUSPENDED) !== 0 ? IDLE : statusOf(tree, node);
};

/** Records a start. An observer may answer it with `halt()`. */
export const markRunning = (tree: TreeState, node: NodeRecord, from: Code): void => {
  tree.words[node.slot] = RUNNING;
  if ((tree.mode & OBSERVED) === 0) return;
  emit(tree, node, from, RUNNING);
  tree.stopIfAsked();
};

/** Records a result. SKIPPED is none to remember, so the node is IDLE again at once. */
export const markFinished = (tree: TreeState, node: NodeRecord, status: Code): void => {
  const from = statusOf(tree, node);
  tree.words[node.slot] = status === SKIPPED ? IDLE : status;
  if ((tree.mode & EVENTFUL) === 0) return;
  if ((tree.mode & OBSERVED) !== 0 && from !== status) {
    emit(tree, node, from, status);
    if (status === SKIPPED) emit(tree, node, SKIPPED, IDLE);
  }
  tree.stopIfAsked();
};
