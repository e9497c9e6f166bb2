import { type Code, IDLE, RUNNING } from "../model/status.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";

// A tree keeps one small integer for each node, its word: a status, some flags, and a place. The place of a reactive
// series is the index of its running child. That of a parent which a tick may pass by is the node to go on from, or 0.
// A result stays in a word only for a parent that may look at it again.
// Checkpoints in recordings hold words, so a change to these bits needs a migration.
export const STATUS_BITS = 3;
/** On an action: it is no longer at work, and keeps RUNNING only so that its parents keep their place. */
export const SUSPENDED = 4;
/** On such an action: a pause has halted it. */
export const WAS_HALTED = 16;
/** On a reactive series: a child was RUNNING at the end of its last tick. */
export const HAS_TURN = 4;
/** Its parent has ticked it in the call that is under way. */
export const REACHED = 8;
/** On a series: its first child was skipped. `Services.skips` says how many were, in a row. */
export const SKIPPING = 16;
export const PLACE_SHIFT = 5;

export const statusOf = (tree: TreeState, node: NodeRecord): Code => tree.words[node.slot] & STATUS_BITS;

/** The status that observers were last told, or would be. */
export const shownStatus = (tree: TreeState, node: NodeRecord): Code => {
  if (tree.journal !== undefined) return tree.journal.shown[node.index];
  return node.form === ACTION && (tree.words[node.slot] & SUSPENDED) !== 0 ? IDLE : statusOf(tree, node);
};

export const markRunning = (tree: TreeState, node: NodeRecord): void => {
  tree.words[node.slot] = RUNNING;
  if (node.stopOf !== undefined) resumeAt(tree, node.stopOf, node);
  if (tree.journal !== undefined) tree.journal.start(node);
};

/** The next tick that comes to `top` goes straight on to `node`. */
export const resumeAt = ({ words }: TreeState, top: NodeRecord, node: NodeRecord): void => {
  words[top.slot] = (words[top.slot] & ((1 << PLACE_SHIFT) - 1)) | (node === top ? 0 : node.index << PLACE_SHIFT);
};

/** The index of a parent's first RUNNING child, or 0. */
export function runningBranch({ words }: TreeState, { children, firstChildSlot }: NodeRecord): number {
  for (let index = 0; index < children.length; index++) {
    if ((words[firstChildSlot + index] & STATUS_BITS) === RUNNING) return index;
  }
  return 0;
}

/** Whether a series has skipped all its children before the one at `branch`. */
export function hasOnlySkipped(tree: TreeState, series: NodeRecord, branch: number): boolean {
  return branch === 0 || ((tree.words[series.slot] & SKIPPING) !== 0 && tree.services.skips[series.index] === branch);
}

export function noteSkips(tree: TreeState, series: NodeRecord, count: number): void {
  tree.words[series.slot] |= SKIPPING;
  tree.services.skips[series.index] = count;
}
