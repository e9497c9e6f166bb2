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
} from "../model/status.ts";
import { runAction } from "./action.ts";
import { callBareLeaves } from "./bare-leaves.ts";
import { resetChildren, resetNode } from "./halt.ts";
import { BY_RESULT, haltCode } from "./halt-cause.ts";
import { callScripted, callSingle } from "./instant.ts";
import { BARE_LEAF, GENERAL, type NodeRecord, PLAIN_SERIES, SCRIPTED_LEAF, SINGLE_LEAF } from "./node-record.ts";
import { tickNode } from "./tick.ts";
import { EVENTFUL, type TreeState } from "./tree-state.ts";
import { setVerdict, verdictStatus } from "./verdict.ts";
import { markFinished, markRunning } from "./word.ts";

const resultOf = (series: NodeRecord, status: Code): Code =>
  status === SUCCESS ? series.onSuccess : status === FAILURE ? series.onFailure : status;

/** Ticks an instant leaf, or a series of them, while nobody watches. It stores no status. */
export const callInstant = (tree: TreeState, node: NodeRecord): Code => {
  const { route } = node;
  if (route === SINGLE_LEAF) return callSingle(tree, node);
  if (route === SCRIPTED_LEAF) return callScripted(tree, node);
  return resultOf(node, callBareLeaves(tree, node.firstChild as NodeRecord, node.proceedOn));
};

/**
 * Ticks children in order until one ends the series. Most of a tick is spent here, so while nobody watches it calls
 * its children directly, and does not store their results: it would only reset them again.
 */
export const runSeries = (tree: TreeState, node: NodeRecord): Code => {
  const word = tree.words[node.slot];
  let child = node.firstChild as NodeRecord;
  let flags = 0;
  if ((word & STATUS_BITS) !== RUNNING) markRunning(tree, node, word & STATUS_BITS);
  else if (node.reactive !== true) {
    child = node.children[word >> BRANCH_SHIFT];
    flags = word & (ANSWERED | STORED);
  }

  const { proceedOn } = node;
  let status: Code;
  for (;;) {
    const route = (tree.mode & EVENTFUL) === 0 ? child.route : GENERAL;
    const next = route === BARE_LEAF ? child.afterBare : child.next;
    if (route === BARE_LEAF) status = callBareLeaves(tree, child, proceedOn);
    else if (route === SINGLE_LEAF) status = callSingle(tree, child);
    else if (route < PLAIN_SERIES) status = callInstant(tree, child);
    else {
      if (route === PLAIN_SERIES) status = runSeries(tree, child);
      else status = route === GENERAL ? tickNode(tree, child) : runAction(tree, child);
      if (status === RUNNING) {
        const { branch } = child;
        if (node.reactive === true) {
          const previous = word >> BRANCH_SHIFT;
          if ((flags & STORED) !== 0 || (previous > branch && tree.words[node.firstChildSlot + previous] !== IDLE)) {
            resetOthers(tree, node, branch, previous);
            flags &= ~STORED;
          }
          // A new turn: see preemption.ts.
          if (node.stampSlot >= 0 && (previous !== branch || (word & STATUS_BITS) !== RUNNING))
            tree.words[node.stampSlot] = tree.ticks;
        }
        tree.words[node.slot] = RUNNING | flags | (branch << BRANCH_SHIFT);
        return RUNNING;
      }
      if (route === GENERAL) flags |= STORED;
      else if ((tree.mode & EVENTFUL) === 0) tree.words[child.slot] = IDLE;
      else {
        // An observer came, or a stop was asked for, while the child was at work.
        markFinished(tree, child, status);
        flags |= STORED;
      }
    }
    if (status === proceedOn) flags |= ANSWERED;
    else if (status !== SKIPPED) break;
    if (next === undefined) break;
    child = next;
  }

  if ((flags & STORED) !== 0) resetChildren(tree, node, 0, node.children.length, haltCode(BY_RESULT, node));
  else if (word >> BRANCH_SHIFT > child.branch)
    resetNode(tree, node.children[word >> BRANCH_SHIFT], haltCode(BY_RESULT, node));
  if (status === SKIPPED && (flags & ANSWERED) !== 0) {
    status = proceedOn;
    if (verdictStatus(tree.verdict) !== status) setVerdict(tree, node, status);
  }
  return resultOf(node, status);
};

/** A reactive series keeps only the child at `index`; `previous` ran in the last tick. */
const resetOthers = (tree: TreeState, node: NodeRecord, index: number, previous: number): void => {
  resetChildren(tree, node, 0, index, haltCode(BY_RESULT, node));
  if (previous > index) resetNode(tree, node.children[previous], haltCode(BY_RESULT, node));
  tree.stopIfAsked();
};
