import { outcomeCode } from "./answers.ts";
import type { BaseContext } from "./base-context.ts";
import { describeMissing, frameOf } from "./frame.ts";
import { type NodeRecord, SYNC_ACTION } from "./node.ts";
import { displace } from "./preemption.ts";
import { type Code, FAILURE } from "./status.ts";
import { NOTED, type TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { markRunning, statusOf } from "./word.ts";

/** Ticks a condition or a sync action. */
export function runInstant(tree: TreeState, node: NodeRecord): Code {
  tree.current = node.index;
  let context = tree.context;
  if (node.frameSlot >= 0) {
    const frame = frameOf(tree, node);
    const missing = node.form === SYNC_ACTION ? frame.missingInput() : undefined;
    if (missing !== undefined) return giveVerdict(tree, node, FAILURE, describeMissing(missing));
    if (node.form === SYNC_ACTION) frame.renew();
    else frame.begin();
    context = frame;
  }
  if (node.form === SYNC_ACTION) {
    if (node.preempts) displace(tree, node, false);
    markRunning(tree, node, statusOf(tree, node));
    tree.current = node.index;
  }
  return concludeInstant(tree, node, context, node.tick(context, tree.env));
}

/** Takes the answer of an instant node's call. */
export function concludeInstant(tree: TreeState, node: NodeRecord, context: BaseContext, answer: unknown): Code {
  if ((tree.mode & NOTED) === 0) return giveVerdict(tree, node, outcomeCode(node, answer, undefined), undefined);
  const { reason } = context;
  const status = outcomeCode(node, answer, reason);
  tree.releaseInstant(node);
  return giveVerdict(tree, node, status, reason);
}
