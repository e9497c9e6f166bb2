import { outcomeCode } from "../define/answers.ts";
import { type Code, FAILURE, IDLE, SUCCESS } from "../model/status.ts";
import type { BaseContext } from "./base-context.ts";
import { describeMissing, frameOf, lacksInput } from "./frame.ts";
import { invoke } from "./invoke.ts";
import { CONDITION, type NodeRecord, SYNC_ACTION } from "./node-record.ts";
import { testPreconditions } from "./preconditions.ts";
import { displace } from "./preemption.ts";
import { EVENTFUL, NOTED, type TreeState } from "./tree-state.ts";
import { giveVerdict, setVerdict } from "./verdict.ts";
import { markRunning, statusOf } from "./word.ts";

/** Ticks a condition or a sync action. */
export const runInstant = (tree: TreeState, node: NodeRecord): Code => {
  tree.current = node.index;
  let context = tree.context;
  if (node.frameSlot >= 0) {
    const frame = frameOf(tree, node);
    const missing = node.form === SYNC_ACTION ? frame.missingInput() : undefined;
    if (missing !== undefined) return giveVerdict(tree, node, FAILURE, describeMissing(missing));
    if (node.form === CONDITION) frame.requireInputs();
    frame.renew();
    context = frame;
  }
  if (node.form === SYNC_ACTION) {
    if (node.preempts === true) displace(tree, node, false);
    markRunning(tree, node, statusOf(tree, node));
    tree.current = node.index;
  }
  return concludeInstant(tree, node, invoke(node.tick, context, tree.env));
};

/** Takes the answer of an instant node's call. */
const concludeInstant = (tree: TreeState, node: NodeRecord, answer: unknown): Code => {
  if ((tree.mode & NOTED) === 0) return giveVerdict(tree, node, outcomeCode(node, answer, undefined), undefined);
  const reason = tree.releaseInstant(node);
  return giveVerdict(tree, node, outcomeCode(node, answer, reason), reason);
};

// The rest is `runInstant` while nobody watches, by route. None of it stores a status.

export const callSingle = (tree: TreeState, leaf: NodeRecord): Code => {
  tree.current = leaf.index;
  let context: BaseContext | undefined = tree.context;
  if (leaf.frameSlot >= 0) {
    context = tree.frames[leaf.frameSlot];
    if (context === undefined || lacksInput(tree, leaf)) return runUnstored(tree, leaf);
  }
  return takeAnswer(tree, leaf, invoke(leaf.tick, context, tree.env));
};

export const takeAnswer = (tree: TreeState, leaf: NodeRecord, answer: unknown): Code => {
  if ((tree.mode & EVENTFUL) === 0) {
    // Text is compared last, so that V8 meets nothing else there and need only compare addresses.
    let status = IDLE;
    if (answer === true) status = SUCCESS;
    else if (answer === false) status = FAILURE;
    else if (answer === undefined) status = leaf.form === SYNC_ACTION ? SUCCESS : IDLE;
    else if (answer === "SUCCESS") status = SUCCESS;
    else if (answer === "FAILURE") status = FAILURE;
    if (status !== IDLE) return setVerdict(tree, leaf, status);
  }
  return takeOtherAnswer(tree, leaf, answer);
};

const takeOtherAnswer = (tree: TreeState, leaf: NodeRecord, answer: unknown): Code => {
  const status = concludeInstant(tree, leaf, answer);
  tree.stopIfAsked();
  return status;
};

/** For a leaf that has pre-conditions, or that only runs a script. */
export const callScripted = (tree: TreeState, leaf: NodeRecord): Code => {
  tree.current = leaf.index;
  const { guards, script } = leaf;
  const status = guards === undefined ? IDLE : testPreconditions(tree, leaf, guards, false);
  if (status !== IDLE) return status;
  if (script === undefined) return runUnstored(tree, leaf);
  return setVerdict(tree, leaf, script(tree) === false && leaf.form === CONDITION ? FAILURE : SUCCESS);
};

const runUnstored = (tree: TreeState, leaf: NodeRecord): Code => {
  // Through the record, so that this rarer way is not inlined at the cost of the usual one.
  const status = leaf.run(tree, leaf);
  tree.words[leaf.slot] = IDLE;
  tree.stopIfAsked();
  return status;
};
