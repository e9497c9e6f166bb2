import { frameOf } from "./frame.ts";
import { resetChildren } from "./halt.ts";
import { concludeInstant } from "./instant.ts";
import { type NodeRecord, SYNC_ACTION } from "./node.ts";
import { noteRunningBranch } from "./preemption.ts";
import { ANSWERED, BRANCH_SHIFT, type Code, FAILURE, RUNNING, SKIPPED, STATUS_BITS, SUCCESS } from "./status.ts";
import { tickNode } from "./tick-node.ts";
import { BY_RESULT, haltCode } from "./transition.ts";
import { EVENTFUL, type TreeState } from "./tree-state.ts";
import { setVerdict, verdictStatus } from "./verdict.ts";
import { markRunning } from "./word.ts";

/**
 * Ticks children in order until one ends the series. Most of a tick is spent here, so while nobody watches, an instant
 * leaf is called straight from the loop and its status is not stored: the series would only reset it again.
 */
export function runSeries(tree: TreeState, node: NodeRecord): Code {
  const { children, proceedOn } = node;
  const word = tree.words[node.slot];
  let index = 0;
  let answered = 0;
  /** Whether a child has a status to reset. */
  let stored = false;
  if ((word & STATUS_BITS) !== RUNNING) markRunning(tree, node, word & STATUS_BITS);
  else if (!node.reactive) {
    index = word >> BRANCH_SHIFT;
    answered = word & ANSWERED;
  }

  let status: Code = SKIPPED;
  for (; index < children.length; index++) {
    const child = children[index];
    if (child.quick && (tree.mode & EVENTFUL) === 0) status = callLeaf(tree, child);
    else {
      status = tickNode(tree, child);
      if (status === RUNNING) return keepRunning(tree, node, word, index, answered, stored);
      stored = true;
    }
    if (status === proceedOn) answered = ANSWERED;
    else if (status !== SKIPPED) break;
  }

  if (stored || (word & STATUS_BITS) === RUNNING) {
    resetChildren(tree, node, 0, children.length, haltCode(BY_RESULT, node));
  }
  if (status === SKIPPED) {
    if (answered === 0) return SKIPPED;
    status = proceedOn;
    if (verdictStatus(tree.verdict) !== status) setVerdict(tree, node, status);
  }
  return status === SUCCESS ? node.onSuccess : node.onFailure;
}

function callLeaf(tree: TreeState, leaf: NodeRecord): Code {
  tree.current = leaf.index;
  let context = tree.context;
  if (leaf.frameSlot >= 0) {
    const frame = frameOf(tree, leaf);
    if (frame.missingInput() !== undefined) return leaf.run(tree, leaf);
    context = frame;
  }
  const answer = leaf.tick(context, tree.env);
  if ((tree.mode & EVENTFUL) === 0) {
    const succeeded = answer === true || (answer === undefined && leaf.form === SYNC_ACTION);
    if (succeeded || answer === false) {
      const status = succeeded ? SUCCESS : FAILURE;
      setVerdict(tree, leaf, status);
      return status;
    }
  }
  const status = concludeInstant(tree, leaf, context, answer);
  tree.stopIfAsked();
  return status;
}

function keepRunning(
  tree: TreeState,
  node: NodeRecord,
  word: number,
  index: number,
  answered: number,
  stored: boolean,
): Code {
  if (node.reactive) {
    const previous = word >> BRANCH_SHIFT;
    if (stored) resetChildren(tree, node, 0, index, haltCode(BY_RESULT, node));
    if (previous > index) resetChildren(tree, node, previous, previous + 1, haltCode(BY_RESULT, node));
    tree.stopIfAsked();
  }
  tree.words[node.slot] = RUNNING | answered | noteRunningBranch(tree, node, word, index);
  return RUNNING;
}
