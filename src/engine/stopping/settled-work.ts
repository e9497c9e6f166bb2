import { type Code, RUNNING } from "../../model/status.ts";
import { type Activation, landPendingOutputs } from "../activation.ts";
import { isHeld } from "../hold.ts";
import { ACTION, type NodeRecord, POLICY } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { tickNode } from "../tick.ts";
import { FROZEN, LAST_TICK, NOTED, OUTPUTS_PENDING, STOPPING, TIMED, type TreeState, ticking } from "../tree-state.ts";
import { STATUS_BITS, statusOf } from "../word.ts";

// Work may end between two ticks. A halt must not take it for unfinished, or a payment would be made again. So its
// result first goes up the tree as in a tick, as far as it can with no other node being ticked.

/** Whose result is on its way up, and on what terms. */
export interface Finishing {
  readonly action: NodeRecord;
  /** How far up it may go. */
  readonly root: NodeRecord;
  /** That of a Timeout, which only work that had ended before it beats; Infinity in a halt. */
  readonly deadline: number;
  readonly haltCode: number;
}

/** When the work of an action ended, if it has. One that only waits has done nothing that a halt could lose. */
export function settledAt(activation: Activation, deadline: number): number {
  const { engine: tree, node } = activation;
  const { settledAt: ask, onInterrupted } = activation.origin.behavior;
  if (activation.settlement !== undefined || ask === undefined) return activation.settledAt ?? Infinity;
  if (onInterrupted === "continue" && deadline === Infinity) return Infinity;
  const time = tree.attemptCall(node, ask, activation);
  return typeof time === "number" ? time : Infinity;
}

/** The actions in `node` whose work had ended before `deadline`, earliest first. */
export function settledIn(tree: TreeState, node: NodeRecord, deadline: number): [time: number, Activation][] {
  const found: [number, Activation][] = [];
  function visit(each: NodeRecord): void {
    // What runs under a held node is an earlier cleanup, which the halt does not reach.
    if (!each.maySettle || statusOf(tree, each) !== RUNNING || isHeld(tree, each)) return;
    const activation = each.form === ACTION ? (tree.frames[each.activationSlot] as Activation | undefined) : undefined;
    const time = activation === undefined ? Infinity : settledAt(activation, deadline);
    if (time < deadline) found.push([time, activation as Activation]);
    // The words lie side by side, so a wide parent is searched without a look at each child.
    const { children, firstChildSlot } = each;
    for (let index = 0; index < children.length; index++) {
      if ((tree.words[firstChildSlot + index] & STATUS_BITS) === RUNNING) visit(children[index]);
    }
  }
  visit(node);
  return found.sort(([a], [b]) => a - b);
}

/** The highest node up to `limit` that can take a result from `action`. A control whose tick was cut short cannot. */
function reach(tree: TreeState, action: NodeRecord, limit: NodeRecord): NodeRecord {
  const parent = action.parent as NodeRecord;
  if (action === limit) return action;
  const isCut =
    parent.form === POLICY
      ? (tree.frames[parent.frameSlot] as PolicyFrame).children.isOpen
      : parent.reactive &&
        parent.children.some((child) => child.branch < action.branch && statusOf(tree, child) === RUNNING);
  return isCut ? action : reach(tree, parent, limit);
}

/** Finishes the settled work in `node`, which is about to be halted. Gives the result that `node` then has, or RUNNING. */
export function finishSettled(tree: TreeState, node: NodeRecord, deadline: number, haltCode: number): Code {
  const { services } = tree;
  const { finishing, seenTime } = services;
  let status = RUNNING;
  for (const [time, activation] of settledIn(tree, node, deadline)) {
    const action = activation.node;
    // An earlier result may have ended its parent.
    if (tree.frames[action.activationSlot] !== activation) continue;
    if ((tree.mode & OUTPUTS_PENDING) !== 0) landPendingOutputs(tree, activation);
    const root = reach(tree, action, node);
    const timed = tree.mode & TIMED;
    // For the timers on the way, it is the time at which the work ended.
    Object.assign(services, { finishing: { action, root, deadline, haltCode }, seenTime: time });
    const result = tickInHalt(tree, root, FROZEN | TIMED);
    Object.assign(services, { finishing, seenTime });
    tree.mode |= timed;
    if (root === node) status = result;
  }
  return status;
}

/** Ticks `root` in one of the modes of a halt, whatever is ending the tick around it. It never throws. */
export function tickInHalt(tree: TreeState, root: NodeRecord, bits: number): Code {
  const { mode, haltCode } = tree;
  const outer = ticking.tree;
  ticking.tree = tree;
  let status = RUNNING;
  tree.mode = (mode & ~(STOPPING | NOTED)) | bits;
  tree.haltCode = -1;
  try {
    status = tickNode(tree, root);
  } catch (thrown) {
    tree.catchThrow(thrown);
  }
  tree.mode = (tree.mode & ~bits) | (mode & (STOPPING | FROZEN | LAST_TICK));
  tree.haltCode = haltCode;
  ticking.tree = outer;
  return status;
}
