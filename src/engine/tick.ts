import type { Code } from "../model/status.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../model/status.ts";
import { runAction } from "./action.ts";
import { frameOf } from "./frame.ts";
import { haltNode, resetChildren, resetNode } from "./halt.ts";
import { BY_RESULT, BY_WHILE, haltCode } from "./halt-cause.ts";
import { runInstant } from "./instant.ts";
import { intercept } from "./intercept.ts";
import type { Guards } from "./node-record.ts";
import { ACTION, type NodeRecord, SERIES, SYNC_ACTION } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { noteTurn } from "./preemption.ts";
import { PROBED, type TreeState, WALKING } from "./tree-state.ts";
import { giveVerdict, setVerdict, verdictStatus } from "./verdict.ts";
import { ANSWERED, BRANCH_SHIFT, markFinished, markRunning, PASSING, STATUS_BITS, statusOf } from "./word.ts";

// The walk through the tree. A tick goes straight to the deepest node that has something to do, and climbs from there
// only with a result. So it costs what happens in it, however deep the tree is.

/** Ticks any node, and records its result. Whoever goes on after that must first see whether the tick is stopping. */
export const tickNode = (tree: TreeState, node: NodeRecord): Code => {
  const isPlain = node.guards === undefined && (tree.mode & PROBED) === 0;
  const status = isPlain ? runNode(tree, node) : runSurrounded(tree, node);
  if (status !== RUNNING) markFinished(tree, node, status);
  return status;
};

const runNode = (tree: TreeState, node: NodeRecord): Code => {
  const { form } = node;
  if (form <= SYNC_ACTION) return runInstant(tree, node);
  if (form === ACTION) return runAction(tree, node);
  return node.resumeSlot < 0 ? runParent(tree, node, IDLE) : resume(tree, node);
};

/** Unless it is IDLE, `answer` is the result that the running child has just given. */
const runParent = (tree: TreeState, node: NodeRecord, answer: Code): Code =>
  node.form === SERIES ? runSeries(tree, node, answer) : (frameOf(tree, node) as PolicyFrame).run(answer);

/** Runs `top` from the node below it at which the last tick left off. */
const resume = (tree: TreeState, top: NodeRecord): Code => {
  const { words } = tree;
  if ((words[top.slot] & PASSING) === 0 || (tree.mode & WALKING) !== 0) {
    words[top.resumeSlot] = top.index;
    return runParent(tree, top, IDLE);
  }
  let node = tree.records[words[top.resumeSlot]];
  for (let word = words[node.slot]; (word & PASSING) !== 0; word = words[node.slot]) {
    node = node.children[word >> BRANCH_SHIFT];
  }
  let status = tickNode(tree, node);
  while (status !== RUNNING) {
    node = node.parent as NodeRecord;
    status = runParent(tree, node, status);
    if (node === top) break;
    if (node.guards !== undefined || (tree.mode & PROBED) !== 0) status = runAfter(tree, node, status);
    if (status !== RUNNING) markFinished(tree, node, status);
  }
  words[top.resumeSlot] = node.index;
  return status;
};

/** The order is BehaviorTree.CPP's: pre-conditions, `before`, the node, post-conditions, `after`. */
const runSurrounded = (tree: TreeState, node: NodeRecord): Code => {
  tree.current = node.index;
  let status = node.guards === undefined ? IDLE : testPreconditions(tree, node, node.guards);
  if (status === IDLE && (tree.mode & PROBED) !== 0) status = intercept(tree, node, IDLE);
  if (status === IDLE) status = runNode(tree, node);
  return status === RUNNING && (tree.mode & PROBED) === 0 ? RUNNING : runAfter(tree, node, status);
};

/** The status that a pre-condition gives the node in place of a tick, or IDLE. */
const testPreconditions = (tree: TreeState, node: NodeRecord, guards: Guards): Code => {
  const isRunning = statusOf(tree, node) === RUNNING;
  if (!isRunning) {
    if (guards._failureIf?.(tree) === true) return giveVerdict(tree, node, FAILURE, "its _failureIf is true");
    if (guards._successIf?.(tree) === true) return setVerdict(tree, node, SUCCESS);
    if (guards._skipIf?.(tree) === true) return SKIPPED;
  }
  if (guards._while?.(tree) !== false) return IDLE;
  if (isRunning) haltNode(tree, node, haltCode(BY_WHILE, node));
  return SKIPPED;
};

const runAfter = (tree: TreeState, node: NodeRecord, status: Code): Code => {
  const { guards } = node;
  if (guards !== undefined && (status === SUCCESS || status === FAILURE)) {
    // The node has finished even if a script throws, so the throw waits until that is recorded.
    const script = status === SUCCESS ? guards._onSuccess : guards._onFailure;
    if (script !== undefined) tree.attempt(node, script, tree, undefined);
    if (guards._post !== undefined) tree.attempt(node, guards._post, tree, undefined);
  }
  return (tree.mode & PROBED) === 0 ? status : intercept(tree, node, status);
};

/** Ticks children in order until one ends the series. */
const runSeries = (tree: TreeState, node: NodeRecord, answer: Code): Code => {
  const word = tree.words[node.slot];
  const previous = word >> BRANCH_SHIFT;
  let child = node.firstChild as NodeRecord;
  let flags = 0;
  if ((word & STATUS_BITS) !== RUNNING) markRunning(tree, node);
  else if (node.reactive !== true) {
    child = node.children[previous];
    flags = word & ANSWERED;
  }

  const { proceedOn } = node;
  let status = answer;
  for (; ; status = IDLE) {
    if (status === IDLE) status = tickNode(tree, child);
    if (status === RUNNING) {
      if (node.reactive === true) keepOnly(tree, node, child.branch, word);
      tree.words[node.slot] = node.runningWord | flags | (child.branch << BRANCH_SHIFT);
      return RUNNING;
    }
    tree.stopIfAsked();
    if (status === proceedOn) flags = ANSWERED;
    else if (status !== SKIPPED) break;
    if (child.next === undefined) break;
    child = child.next;
  }

  resetChildren(tree, node, 0, Math.max(child.branch, previous) + 1, haltCode(BY_RESULT, node));
  if (status === SKIPPED && flags !== 0) {
    status = proceedOn;
    if (verdictStatus(tree.verdict) !== status) setVerdict(tree, node, status);
  }
  return status === SUCCESS ? node.onSuccess : status === FAILURE ? node.onFailure : status;
};

/** A reactive series keeps only its running child. `word` is the series' own, from before this tick. */
const keepOnly = (tree: TreeState, node: NodeRecord, branch: number, word: number): void => {
  const previous = word >> BRANCH_SHIFT;
  resetChildren(tree, node, 0, branch, haltCode(BY_RESULT, node));
  if (previous > branch) resetNode(tree, node.children[previous], haltCode(BY_RESULT, node));
  tree.stopIfAsked();
  if (node.stampSlot >= 0) noteTurn(tree, node, branch, word);
};
