import { BRANCH_SHIFT, IDLE, RUNNING, STATUS_BITS, STORED, SUSPENDED } from "../model/status.ts";
import { emit } from "../run/observers.ts";
import type { Activation } from "./activation.ts";
import { ACTION, type NodeRecord, PLAIN_SERIES, POLICY } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { EVENTFUL, OBSERVED, PROBED, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";

// Nothing here throws: what a callback throws is recorded in the tree, so that the other halts still happen.

/** Halts `node` if it is RUNNING, for the cause in `code`, and makes it IDLE. */
export const resetNode = (tree: TreeState, node: NodeRecord, code: number): void => {
  const outerCode = tree.haltCode;
  tree.haltCode = code;
  let below = node;
  // While nobody watches, a series that has only its running child to reset needs no call of its own.
  while (below.route === PLAIN_SERIES && (tree.mode & EVENTFUL) === 0) {
    const word = tree.words[below.slot];
    if ((word & (STATUS_BITS | STORED)) !== RUNNING) break;
    tree.words[below.slot] = IDLE;
    below = below.children[word >> BRANCH_SHIFT];
  }
  reset(tree, below);
  tree.haltCode = outerCode;
};

/** As `resetNode`, for the children from index `from` up to `to`. */
export const resetChildren = (tree: TreeState, node: NodeRecord, from: number, to: number, code: number): void => {
  const { words } = tree;
  const first = node.firstChildSlot;
  for (let index = from; index < to; index++) {
    const word = words[first + index];
    if (word === IDLE) continue;
    if ((word & STATUS_BITS) !== RUNNING && (tree.mode & OBSERVED) === 0) words[first + index] = IDLE;
    else resetNode(tree, node.children[index], code);
  }
};

const reset = (tree: TreeState, node: NodeRecord): void => {
  const word = tree.words[node.slot];
  let status = word & STATUS_BITS;
  if (status === RUNNING) {
    if (node.form !== ACTION) haltParent(tree, node);
    else if ((word & SUSPENDED) === 0) haltAction(tree, node);
    else {
      // A pause has halted it already, and said so.
      tree.frames[node.activationSlot] = undefined;
      status = IDLE;
    }
  }
  tree.words[node.slot] = IDLE;
  if ((tree.mode & OBSERVED) !== 0 && status !== IDLE) emit(tree, node, status, IDLE);
};

/** Children first. A sync action that was cut short comes here too, with none. */
const haltParent = (tree: TreeState, node: NodeRecord): void => {
  const { children, firstChildSlot } = node;
  const frame = node.form === POLICY ? (tree.frames[node.frameSlot] as PolicyFrame | undefined) : undefined;
  const cleanupIndex = frame?.prepareHalt();
  for (let index = 0; index < children.length; index++) {
    if (tree.words[firstChildSlot + index] !== IDLE) reset(tree, children[index]);
  }
  frame?.halt(cleanupIndex);
  if (node.guards !== undefined || (tree.mode & PROBED) !== 0) afterHalt(tree, node);
};

/** Stops the work of a RUNNING action. Its word is the caller's to set. */
export const haltAction = (tree: TreeState, node: NodeRecord): void => {
  stopWork(tree, node);
  if (node.guards !== undefined || (tree.mode & PROBED) !== 0) afterHalt(tree, node);
};

export const stopWork = (tree: TreeState, node: NodeRecord): void => {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  tree.frames[node.activationSlot] = undefined;
  if (activation?.settlement !== undefined) activation.reportUntakenError(activation.settlement);
  // It may be waiting to start.
  if (activation?.ended === false) {
    tree.current = node.index;
    activation.abort();
    try {
      const leftover = node.onHalted?.(activation, tree.env);
      if (leftover !== undefined) trackWindDown(tree, node, leftover);
    } catch (thrown) {
      tree.blame(node, thrown);
    }
    activation.end();
  }
};

function afterHalt(tree: TreeState, node: NodeRecord): void {
  const script = node.guards?._onHalted;
  if (script !== undefined) tree.attempt(node, script, tree, undefined);
  tree.lazyServices?.meter?.lap(node);
}
