import { addTo } from "../model/collections.ts";
import { type Code, codeOf, IDLE, type Result, RUNNING } from "../model/status.ts";
import type { NodeRecord } from "./node-record.ts";
import { HOLDING, type TreeState } from "./tree-state.ts";
import { setVerdict } from "./verdict.ts";
import { resumeAt, statusOf } from "./word.ts";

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
  tree.services.held.delete(node);
  updateMode(tree);
  tree.words[node.slot] = IDLE;
  return true;
}

function updateMode(tree: TreeState): void {
  const { held, given } = tree.services;
  if (held.size === 0 && !given?.results.size) tree.mode &= ~HOLDING;
}

/** The result of a step that had finished before its tree was edited. It lapses when the node `within` starts again. */
export interface Given {
  readonly status: Result;
  readonly within: number;
}

export function give(tree: TreeState, node: NodeRecord, given: Given): void {
  tree.services.given ??= { results: new Map(), within: new Map() };
  const { results, within } = tree.services.given;
  results.set(node, given);
  addTo(within, given.within, node);
  tree.mode |= HOLDING;
}

/** Says whether the node had a given result. */
export function dropGiven(tree: TreeState, node: NodeRecord): boolean {
  const had = tree.services.given?.results.delete(node) === true;
  updateMode(tree);
  return had;
}

/** A tick has come to the node. Gives the result that it has been given, or IDLE. */
export function takeGiven(tree: TreeState, node: NodeRecord): Code {
  const wasHeld = endHold(tree, node);
  const { given } = tree.services;
  if (given === undefined) return IDLE;
  if (!wasHeld && statusOf(tree, node) !== RUNNING) {
    for (const each of given.within.get(node.uid) ?? []) dropGiven(tree, each);
    given.within.delete(node.uid);
  }
  const { status, within } = given.results.get(node) ?? {};
  if (status === undefined) return IDLE;
  // The post-conditions of a step that had finished have run. It keeps its entry until they have been passed by.
  if (within === node.uid || node.postconditions === 0) dropGiven(tree, node);
  return setVerdict(tree, node, codeOf(status));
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
