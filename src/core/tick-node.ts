import { resetNode } from "./halt.ts";
import { intercept } from "./intercept.ts";
import type { Guards, NodeRecord } from "./node.ts";
import { type Code, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "./status.ts";
import { BY_WHILE, haltCode } from "./transition.ts";
import { PROBED, type TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { markFinished, statusOf } from "./word.ts";

/** Ticks any node, with all that surrounds its own work. */
export function tickNode(tree: TreeState, node: NodeRecord): Code {
  const isPlain = node.guards === undefined && (tree.mode & PROBED) === 0;
  const status = isPlain ? node.run(tree, node) : runSurrounded(tree, node);
  if (status !== RUNNING) markFinished(tree, node, status);
  return status;
}

/** The order is BehaviorTree.CPP's: pre-conditions, `before`, the node, post-conditions, `after`. */
function runSurrounded(tree: TreeState, node: NodeRecord): Code {
  const { guards } = node;
  let status = guards === undefined ? IDLE : testPreconditions(tree, node, guards);
  if (status === IDLE && (tree.mode & PROBED) !== 0) status = intercept(tree, node, IDLE);
  if (status === IDLE) status = node.run(tree, node);
  if (guards !== undefined && (status === SUCCESS || status === FAILURE)) {
    tree.current = node.index;
    (status === SUCCESS ? guards._onSuccess : guards._onFailure)?.(tree);
    guards._post?.(tree);
  }
  if ((tree.mode & PROBED) === 0) return status;
  tree.services.meter?.lap(node);
  return intercept(tree, node, status);
}

/** The status that a pre-condition gives the node in place of a tick, or IDLE. */
function testPreconditions(tree: TreeState, node: NodeRecord, guards: Guards): Code {
  tree.current = node.index;
  const isRunning = statusOf(tree, node) === RUNNING;
  if (!isRunning) {
    if (guards._failureIf?.(tree)) return giveVerdict(tree, node, FAILURE, "its _failureIf is true");
    if (guards._successIf?.(tree)) return giveVerdict(tree, node, SUCCESS, undefined);
    if (guards._skipIf?.(tree)) return SKIPPED;
  }
  if (guards._while === undefined || guards._while(tree)) return IDLE;
  if (isRunning) resetNode(tree, node, haltCode(BY_WHILE, node));
  return SKIPPED;
}
