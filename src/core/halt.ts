import type { Activation } from "./activation.ts";
import { messageOf } from "./errors.ts";
import { ACTION, type NodeRecord, POLICY } from "./node.ts";
import { emit } from "./observers.ts";
import type { PolicyFrame } from "./policy.ts";
import { IDLE, RUNNING, STATUS_BITS, SUSPENDED } from "./status.ts";
import { OBSERVED, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";

// Nothing here throws: what a callback throws is recorded in the tree, so that the other halts still happen.

/** Halts `node` if it is RUNNING, for the cause in `code`, and makes it IDLE. */
export function resetNode(tree: TreeState, node: NodeRecord, code: number): void {
  const outerCode = tree.haltCode;
  tree.haltCode = code;
  reset(tree, node);
  tree.haltCode = outerCode;
}

/** As `resetNode`, for the children from index `from` up to `to`. */
export function resetChildren(tree: TreeState, node: NodeRecord, from: number, to: number, code: number): void {
  const { words } = tree;
  const first = node.firstChildSlot;
  for (let index = from; index < to; index++) {
    const word = words[first + index];
    if (word === IDLE) continue;
    if ((word & STATUS_BITS) !== RUNNING && (tree.mode & OBSERVED) === 0) words[first + index] = IDLE;
    else resetNode(tree, node.children[index], code);
  }
}

function reset(tree: TreeState, node: NodeRecord): void {
  const word = tree.words[node.slot];
  const status = word & STATUS_BITS;
  const wasHalted = node.form === ACTION && (word & SUSPENDED) !== 0;
  if (status === RUNNING && !wasHalted) halt(tree, node);
  else if (wasHalted) tree.frames[node.activationSlot] = undefined;
  tree.words[node.slot] = IDLE;
  if ((tree.mode & OBSERVED) !== 0 && status !== IDLE && !wasHalted) emit(tree, node, status, IDLE);
}

/** Stops the work of a RUNNING node, children first. Its word is the caller's to set. */
export function halt(tree: TreeState, node: NodeRecord): void {
  if (node.form === ACTION) haltAction(tree, node);
  else {
    const { words } = tree;
    const { children, firstChildSlot } = node;
    for (let index = 0; index < children.length; index++) {
      if (words[firstChildSlot + index] !== IDLE) reset(tree, children[index]);
    }
    if (node.form === POLICY) (tree.frames[node.frameSlot] as PolicyFrame | undefined)?.halt();
  }
  const script = node.guards?._onHalted;
  if (script !== undefined) tree.attempt(node, script, tree, undefined);
  if (tree.lazyServices !== undefined) tree.lazyServices.meter?.lap(node);
}

function haltAction(tree: TreeState, node: NodeRecord): void {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  tree.frames[node.activationSlot] = undefined;
  // It may be waiting to start.
  if (activation === undefined || activation.ended) return;
  tree.current = node.index;
  const { settlement } = activation;
  if (settlement !== undefined && "error" in settlement) {
    const { error } = settlement;
    tree.report({ kind: "node", node, error, message: `${node.path} threw before it was halted: ${messageOf(error)}` });
  }
  activation.abort();
  if (node.onHalted !== undefined) trackWindDown(tree, node, tree.attempt(node, node.onHalted, activation, tree.env));
  activation.end();
}
