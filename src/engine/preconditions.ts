import { type Code, FAILURE, IDLE, SKIPPED, SUCCESS } from "../model/status.ts";
import { resetNode } from "./halt.ts";
import { BY_WHILE, haltCode } from "./halt-cause.ts";
import type { Guards, NodeRecord } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";

/** The status that a pre-condition gives the node in place of a tick, or IDLE. */
export const testPreconditions = (tree: TreeState, node: NodeRecord, guards: Guards, isRunning: boolean): Code => {
  if (!isRunning) {
    if (guards._failureIf?.(tree) === true) return giveVerdict(tree, node, FAILURE, "its _failureIf is true");
    if (guards._successIf?.(tree) === true) return giveVerdict(tree, node, SUCCESS, undefined);
    if (guards._skipIf?.(tree) === true) return SKIPPED;
  }
  if (guards._while?.(tree) !== false) return IDLE;
  if (isRunning) resetNode(tree, node, haltCode(BY_WHILE, node));
  return SKIPPED;
};
