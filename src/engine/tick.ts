import { type Code, FAILURE, IDLE, RUNNING, SUCCESS } from "../model/status.ts";
import { intercept } from "./intercept.ts";
import type { NodeRecord } from "./node-record.ts";
import { testPreconditions } from "./preconditions.ts";
import { PROBED, type TreeState } from "./tree-state.ts";
import { markFinished, statusOf } from "./word.ts";

/** Ticks any node, with all that surrounds its own work. */
export const tickNode = (tree: TreeState, node: NodeRecord): Code => {
  const isPlain = node.guards === undefined && (tree.mode & PROBED) === 0;
  const status = isPlain ? node.run(tree, node) : runSurrounded(tree, node);
  if (status !== RUNNING) markFinished(tree, node, status);
  return status;
};

/** The order is BehaviorTree.CPP's: pre-conditions, `before`, the node, post-conditions, `after`. */
const runSurrounded = (tree: TreeState, node: NodeRecord): Code => {
  const { guards } = node;
  tree.current = node.index;
  let status = guards === undefined ? IDLE : testPreconditions(tree, node, guards, statusOf(tree, node) === RUNNING);
  if (status === IDLE && (tree.mode & PROBED) !== 0) status = intercept(tree, node, IDLE);
  if (status === IDLE) status = node.run(tree, node);
  if (guards !== undefined && (status === SUCCESS || status === FAILURE)) {
    // The node has finished even if a script throws, so the throw waits until that is recorded.
    const script = status === SUCCESS ? guards._onSuccess : guards._onFailure;
    if (script !== undefined) tree.attempt(node, script, tree, undefined);
    if (guards._post !== undefined) tree.attempt(node, guards._post, tree, undefined);
  }
  if ((tree.mode & PROBED) === 0) return status;
  tree.services.meter?.lap(node);
  return intercept(tree, node, status);
};
