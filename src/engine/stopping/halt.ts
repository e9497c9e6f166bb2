import { IDLE, RUNNING } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import { frameOf } from "../frame.ts";
import { endHold } from "../hold.ts";
import { ACTION, type NodeRecord, POLICY } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { HOLDING, PROBED, SIFTED, type TreeState } from "../tree-state.ts";
import { STATUS_BITS, statusOf, WAS_HALTED } from "../word.ts";
import { NO_HALT } from "./halt-cause.ts";
import { trackWindDown } from "./wind-down.ts";

// Nothing here throws: what a callback throws is recorded in the tree, so that the other halts still happen.

/** Halts `node` if it is RUNNING, for the cause in `code`, and makes it IDLE. */
export const resetNode = (tree: TreeState, node: NodeRecord, code: number): void => {
  if (statusOf(tree, node) === RUNNING) haltNode(tree, node, code);
  else {
    tree.words[node.slot] = IDLE;
    if (tree.journal !== undefined) tree.journal.reset(node, code);
  }
};

export const resetChildren = (tree: TreeState, { children, firstChildSlot }: NodeRecord, code: number): void => {
  const { words } = tree;
  for (let index = 0; index < children.length; index++) {
    const status = words[firstChildSlot + index] & STATUS_BITS;
    if (status === RUNNING) haltNode(tree, children[index], code);
    else {
      words[firstChildSlot + index] = IDLE;
      if (tree.journal !== undefined) tree.journal.reset(children[index], code);
    }
  }
};

/** Halts a RUNNING node, children first. */
export const haltNode = (tree: TreeState, node: NodeRecord, code: number): void => {
  const { words, mode } = tree;
  const { form, slot } = node;
  if (((mode & HOLDING) !== 0 || node.maySettle === true) && siftAndReset(tree, node, code)) return;
  const wasPaused = form === ACTION && (words[slot] & WAS_HALTED) !== 0;
  if (form === ACTION) stopWork(tree, node, code);
  else if (form === POLICY) (frameOf(tree, node) as PolicyFrame).halt(code);
  else resetChildren(tree, node, code);
  if ((node.guards !== undefined || (tree.mode & PROBED) !== 0) && !wasPaused) afterHalt(tree, node);
  words[slot] = IDLE;
  if (tree.journal !== undefined) tree.journal.reset(node, code);
};

/** Ends the hold of `node`, or finishes the work in it that has settled, and halts the rest. Says whether it had to. */
function siftAndReset(tree: TreeState, node: NodeRecord, code: number): boolean {
  const { verdict, reason, mode } = tree;
  if (!endHold(tree, node) && (!node.maySettle || (mode & SIFTED) !== 0)) return false;
  tree.program.finishSettled(tree, node, Infinity, code);
  // The cause of the halt is read from these.
  tree.verdict = verdict;
  tree.reason = reason;
  tree.mode |= SIFTED;
  resetNode(tree, node, code);
  tree.mode &= ~SIFTED | mode;
  return true;
}

/** Stops the work of an action, unless it is waiting to start. The node stays RUNNING. */
export const stopWork = (tree: TreeState, node: NodeRecord, code: number): void => {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  if (activation === undefined) return;
  tree.frames[node.activationSlot] = undefined;
  if (activation.settlement !== undefined) activation.reportUntakenError(activation.settlement);
  if (activation.ended === true) return;
  tree.current = node.index;
  tree.haltCode = code;
  activation.abort();
  callOnHalted(tree, node, activation, activation.origin.onHalted);
  activation.end();
  tree.haltCode = NO_HALT;
};

const nothing = (): void => {};

export const callOnHalted = (
  tree: TreeState,
  node: NodeRecord,
  context: BaseContext,
  onHalted = node.onHalted,
): void => {
  try {
    // A tape needs the call even so, since an action's signal has listeners.
    const leftover = (onHalted ?? tree.journal) === undefined ? undefined : tree.call(onHalted ?? nothing, context);
    if (leftover !== undefined) trackWindDown(tree, node, leftover, true);
  } catch (thrown) {
    tree.blame(node, thrown);
  }
};

function afterHalt(tree: TreeState, node: NodeRecord): void {
  const script = node.guards?._onHalted;
  if (script !== undefined) tree.attempt(node, script, tree, undefined);
  tree.lazyServices?.meter?.lap(node);
}
