import { IDLE, RUNNING } from "../model/status.ts";
import type { Activation } from "./activation.ts";
import type { BaseContext } from "./base-context.ts";
import { frameOf } from "./frame.ts";
import { haltCause, NO_HALT } from "./halt-cause.ts";
import { ACTION, type NodeRecord, POLICY } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { PROBED, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";
import { STATUS_BITS, SUSPENDED, statusOf } from "./word.ts";

// Nothing here throws: what a callback throws is recorded in the tree, so that the other halts still happen.

/** Halts `node` if it is RUNNING, for the cause in `code`, and makes it IDLE. */
export const resetNode = (tree: TreeState, node: NodeRecord, code: number): void => {
  const status = statusOf(tree, node);
  if (status === RUNNING) haltNode(tree, node, code);
  else if (status !== IDLE) {
    if (tree.journal !== undefined) tree.journal.change(node, IDLE);
    tree.words[node.slot] = IDLE;
  }
};

/** As `resetNode`, for the children from index `from` up to `to`. */
export const resetChildren = (tree: TreeState, node: NodeRecord, from: number, to: number, code: number): void => {
  const { words } = tree;
  const first = node.firstChildSlot;
  for (let index = from; index < to; index++) {
    const word = words[first + index];
    if (word === IDLE) continue;
    if ((word & STATUS_BITS) !== RUNNING && tree.journal === undefined) words[first + index] = IDLE;
    else resetNode(tree, node.children[index], code);
  }
};

/** Halts a RUNNING node, children first. A sync action that was cut short comes here too. */
export const haltNode = (tree: TreeState, node: NodeRecord, code: number): void => {
  if (node.form === POLICY) (frameOf(tree, node) as PolicyFrame).halt(code);
  else if (node.form !== ACTION) resetChildren(tree, node, 0, node.children.length, code);
  else if ((tree.words[node.slot] & SUSPENDED) === 0) stopWork(tree, node, code);
  else {
    // A pause has halted it already, and said so.
    tree.frames[node.activationSlot] = undefined;
    tree.words[node.slot] = IDLE;
    return;
  }
  if (node.guards !== undefined || (tree.mode & PROBED) !== 0) afterHalt(tree, node);
  if (tree.journal !== undefined) tree.journal.change(node, IDLE, haltCause(tree, code));
  tree.words[node.slot] = IDLE;
};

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
  callOnHalted(tree, node, activation);
  activation.end();
  tree.haltCode = NO_HALT;
};

export const callOnHalted = (tree: TreeState, node: NodeRecord, context: BaseContext): void => {
  try {
    const leftover = node.onHalted === undefined ? undefined : tree.call(node.onHalted, context);
    if (leftover !== undefined) trackWindDown(tree, node, leftover);
  } catch (thrown) {
    tree.blame(node, thrown);
  }
};

function afterHalt(tree: TreeState, node: NodeRecord): void {
  const script = node.guards?._onHalted;
  if (script !== undefined) tree.attempt(node, script, tree, undefined);
  tree.lazyServices?.meter?.lap(node);
}
