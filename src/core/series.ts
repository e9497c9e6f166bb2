import { runAction } from "./action.ts";
import { callBareLeaves } from "./bare-leaves.ts";
import { resetChildren, resetNode } from "./halt.ts";
import { callFramed, callScripted } from "./instant.ts";
import { BARE_LEAF, FRAMED_LEAF, GENERAL, type NodeRecord, PLAIN_SERIES, SCRIPTED_LEAF } from "./node.ts";
import { noteRunningBranch } from "./preemption.ts";
import {
  ANSWERED,
  BRANCH_SHIFT,
  type Code,
  FAILURE,
  IDLE,
  RUNNING,
  SKIPPED,
  STATUS_BITS,
  STORED,
  SUCCESS,
} from "./status.ts";
import { tickNode } from "./tick-node.ts";
import { BY_RESULT, haltCode } from "./transition.ts";
import { EVENTFUL, type TreeState } from "./tree-state.ts";
import { setVerdict, verdictStatus } from "./verdict.ts";
import { markFinished, markRunning } from "./word.ts";

const resultOf = (series: NodeRecord, status: Code): Code =>
  status === SUCCESS ? series.onSuccess : status === FAILURE ? series.onFailure : status;

/** Ticks an instant leaf, or a series of them, while nobody watches. It stores no status. */
export const callInstant = (tree: TreeState, node: NodeRecord): Code => {
  const { route } = node;
  if (route === FRAMED_LEAF) return callFramed(tree, node);
  if (route === SCRIPTED_LEAF) return callScripted(tree, node);
  if (route === BARE_LEAF) return callBareLeaves(tree, node, SUCCESS);
  return resultOf(node, callBareLeaves(tree, node.children[0], node.proceedOn));
};

/**
 * Ticks children in order until one ends the series. Most of a tick is spent here, so while nobody watches it calls
 * its children directly, and does not store their results: it would only reset them again.
 */
export const runSeries = (tree: TreeState, node: NodeRecord): Code => {
  const word = tree.words[node.slot];
  let index = 0;
  let flags = 0;
  if ((word & STATUS_BITS) !== RUNNING) markRunning(tree, node, word & STATUS_BITS);
  else if (node.reactive !== true) {
    index = word >> BRANCH_SHIFT;
    flags = word & (ANSWERED | STORED);
  }

  const { children } = node;
  let status: Code;
  do {
    const child = children[index];
    const route = (tree.mode & EVENTFUL) === 0 ? child.route : GENERAL;
    if (route === BARE_LEAF) {
      status = callBareLeaves(tree, child, node.proceedOn);
      index = child.lastBare;
    } else if (route < PLAIN_SERIES) status = callInstant(tree, child);
    else {
      if (route === PLAIN_SERIES) status = runSeries(tree, child);
      else status = route === GENERAL ? tickNode(tree, child) : runAction(tree, child);
      if (status === RUNNING) break;
      if (route === GENERAL) flags |= STORED;
      else if ((tree.mode & EVENTFUL) === 0) tree.words[child.slot] = IDLE;
      else {
        // An observer came, or a stop was asked for, while the child was at work.
        markFinished(tree, child, status);
        flags |= STORED;
      }
    }
    if (status === node.proceedOn) flags |= ANSWERED;
    else if (status !== SKIPPED) break;
  } while (++index < children.length);

  const previous = word >> BRANCH_SHIFT;
  const isLeftBehind = previous > index && tree.words[node.firstChildSlot + previous] !== IDLE;
  if (status === RUNNING) {
    if (node.reactive === true && (isLeftBehind || (flags & STORED) !== 0)) {
      resetOthers(tree, node, index, previous);
      flags &= ~STORED;
    }
    if (node.stampSlot >= 0) noteRunningBranch(tree, node, word, index);
    tree.words[node.slot] = RUNNING | flags | (index << BRANCH_SHIFT);
    return RUNNING;
  }
  if ((flags & STORED) !== 0) resetChildren(tree, node, 0, children.length, haltCode(BY_RESULT, node));
  else if (isLeftBehind) resetNode(tree, children[previous], haltCode(BY_RESULT, node));
  if (status === SKIPPED && (flags & ANSWERED) !== 0) {
    status = node.proceedOn;
    if (verdictStatus(tree.verdict) !== status) setVerdict(tree, node, status);
  }
  return resultOf(node, status);
};

/** A reactive series keeps only the child at `index`; `previous` ran in the last tick. */
const resetOthers = (tree: TreeState, node: NodeRecord, index: number, previous: number): void => {
  resetChildren(tree, node, 0, index, haltCode(BY_RESULT, node));
  if (previous > index) resetChildren(tree, node, previous, previous + 1, haltCode(BY_RESULT, node));
  tree.stopIfAsked();
};
