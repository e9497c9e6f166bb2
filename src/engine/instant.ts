import { outcomeCode } from "../define/answers.ts";
import type { Code } from "../model/status.ts";
import { FAILURE, SUCCESS } from "../model/status.ts";
import type { BaseContext } from "./base-context.ts";
import { type Frame, frameOf, lacksInput } from "./frame.ts";
import { CONDITION, type NodeRecord, SYNC_ACTION } from "./node-record.ts";
import { displace, HALT_ALL } from "./preemption.ts";
import { NOTED, type TreeState } from "./tree-state.ts";
import { giveVerdict, setVerdict } from "./verdict.ts";
import { markRunning } from "./word.ts";

/** Ticks a condition or a sync action. */
export const runInstant = (tree: TreeState, node: NodeRecord): Code => {
  tree.current = node.index;
  let context: BaseContext = tree.context;
  if (node.frameSlot >= 0) {
    const frame = frameOf(tree, node);
    if (lacksInput(tree, node) && isRefused(tree, frame)) return FAILURE;
    if (node.makeState !== undefined) frame.state = node.makeState();
    context = frame;
  }
  if (node.form === SYNC_ACTION) {
    if (node.preempts === true) displace(tree, node, HALT_ALL);
    markRunning(tree, node);
  }
  const answer = tree.call(node.tick, context);
  if ((tree.mode & NOTED) === 0) {
    if (answer === true || (answer === undefined && node.form === SYNC_ACTION)) return setVerdict(tree, node, SUCCESS);
    if (answer === false) return setVerdict(tree, node, FAILURE);
  }
  return takeAnswer(tree, node, answer);
};

function isRefused(tree: TreeState, frame: Frame): boolean {
  if (frame.node.form === CONDITION) frame.requireInputs();
  const reason = frame.missingInput();
  if (reason !== undefined) giveVerdict(tree, frame.node, FAILURE, reason);
  return reason !== undefined;
}

const takeAnswer = (tree: TreeState, node: NodeRecord, answer: unknown): Code => {
  const reason = (tree.mode & NOTED) === 0 ? undefined : tree.releaseInstant(node);
  return giveVerdict(tree, node, outcomeCode(node, answer, reason), reason);
};
