import { type Code, IDLE, RUNNING } from "../model/status.ts";
import type { NodeRecord } from "./node-record.ts";
import { HOLDING, type TreeState } from "./tree-state.ts";
import { setVerdict } from "./verdict.ts";
import { resumeAt } from "./word.ts";

// A node that is held is RUNNING for its parent, but has not started. Its next tick is like a first one.

/** The same reason is reported no more often than this. */
const QUIET_MS = 5000;

export function hold(tree: TreeState, node: NodeRecord): Code {
  tree.services.held.add(node);
  tree.mode |= HOLDING;
  tree.words[node.slot] = RUNNING;
  if (node.parent?.passes) resumeAt(tree, node.parent.top, node);
  return setVerdict(tree, node, RUNNING);
}

/** Holds a node where observers see it. */
export function holdOpenly(tree: TreeState, node: NodeRecord): Code {
  tree.journal?.start(node);
  return hold(tree, node);
}

export function isHeld(tree: TreeState, node: NodeRecord): boolean {
  return (tree.mode & HOLDING) !== 0 && tree.services.held.has(node);
}

/** Makes the node IDLE if it is held, and says whether it was. */
export function endHold(tree: TreeState, node: NodeRecord): boolean {
  if (!isHeld(tree, node)) return false;
  const { held } = tree.services;
  held.delete(node);
  if (held.size === 0) tree.mode &= ~HOLDING;
  tree.words[node.slot] = IDLE;
  return true;
}

/** Holds a condition that has no answer, and tells of the start of that wait if it has a reason. */
export function awaitData(tree: TreeState, node: NodeRecord, reason: string): Code {
  const { waits } = tree.services;
  const last = waits.get(node);
  const now = tree.now();
  const goesOn = last?.reason === reason && (last.tick >= tree.ticks - 1 || now - last.toldAt < QUIET_MS);
  waits.set(node, { reason, tick: tree.ticks, toldAt: goesOn ? last.toldAt : now });
  if (!goesOn && reason !== "") tree.report({ kind: "no-data", node, message: `${node.path} waits, since ${reason}.` });
  return holdOpenly(tree, node);
}
