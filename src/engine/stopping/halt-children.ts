import type { Callback } from "../../define/definition.ts";
import { IDLE, RUNNING } from "../../model/status.ts";
import { endHold } from "../hold.ts";
import { ACTION, type NodeRecord } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { LAST_TICK, type TreeState } from "../tree-state.ts";
import { statusOf } from "../word.ts";
import { oweCleanup, owesCleanup } from "./cleanup.ts";
import { resetChildren, resetNode } from "./halt.ts";
import { NO_HALT } from "./halt-cause.ts";
import { tickInHalt } from "./settled-work.ts";
import { windDownsOf } from "./wind-down.ts";

// The two ways in which a halted control can give a child something more to do.

/** The children that `choose` names. */
function ask(frame: PolicyFrame, choose: Callback | undefined, code: number): NodeRecord[] {
  const { engine: tree, node, children } = frame;
  const named = (): unknown =>
    [tree.call(choose as Callback, frame) ?? []].flat().map((index) => children.child(index as number));
  children.isOpen = false;
  tree.haltCode = code;
  const chosen = tree.attempt(node, named, undefined, undefined) as NodeRecord[] | undefined;
  tree.haltCode = NO_HALT;
  return chosen ?? [];
}

const contains = (node: NodeRecord, other: NodeRecord | undefined): boolean =>
  other !== undefined && (other === node || contains(node, other.parent));

/** A cleanup that runs goes on, and one that has yet to start will. One that has thrown, or has its result, is over. */
export function haltAllButCleanups(frame: PolicyFrame, code: number): void {
  const { engine: tree, node, children } = frame;
  const cut = children.isTicking ? node.children[children.lastTicked] : undefined;
  const others = owesCleanup(tree, node) ? windDownsOf(tree).cleanups : [];
  const owed = new Set(others.flatMap((each) => (each.tree === tree ? each.node : [])));
  const cleanups = new Set(
    ask(frame, node.behavior.cleanupChild, code).filter((child) => {
      if (owed.has(child)) return false;
      endHold(tree, child);
      return child !== cut && statusOf(tree, child) <= RUNNING && !contains(child, tree.services.fault?.node);
    }),
  );
  for (const child of node.children) {
    if (!owed.has(child) && (!cleanups.has(child) || statusOf(tree, child) === IDLE)) resetNode(tree, child, code);
  }
  for (const child of cleanups) oweCleanup(tree, child);
}

function holdsWaitingAction(tree: TreeState, node: NodeRecord): boolean {
  if (statusOf(tree, node) !== RUNNING) return false;
  if (node.form !== ACTION) return node.children.some((child) => holdsWaitingAction(tree, child));
  return tree.frames[node.activationSlot] === undefined;
}

/** A child that has begun gets no more ticks; but one that a wind-down holds up gets its own now, in its place. */
export function haltWithLastTick(frame: PolicyFrame, code: number): void {
  const { engine: tree, node, children } = frame;
  const [child] = ask(frame, node.behavior.lastTickChild, code);
  const { verdict, reason } = tree;
  const hasBegun =
    child !== undefined &&
    !endHold(tree, child) &&
    (children.lastTicked === child.branch || statusOf(tree, child) === RUNNING);
  if (!hasBegun) resetChildren(tree, node, code);
  if (child !== undefined && (!hasBegun || holdsWaitingAction(tree, child))) tickInHalt(tree, child, LAST_TICK);
  tree.verdict = verdict;
  tree.reason = reason;
  resetChildren(tree, node, code);
}
