import { resetNode } from "./halt.ts";
import { type NodeRecord, POLICY } from "./node.ts";
import type { PolicyFrame } from "./policy.ts";
import { BRANCH_SHIFT, RUNNING, STATUS_BITS } from "./status.ts";
import { BY_PREEMPTION, haltCode } from "./transition.ts";
import { CLEANING_UP, START_FIRST, type TreeState } from "./tree-state.ts";
import { statusOf } from "./word.ts";

// A stateful action can decline in `onStart`. So that it cannot restart the running branch on every tick, one that has
// already started in that branch's turn is tried first. Both moments are kept as tick numbers, called stamps.

/** Records which child of `parent` is running, and gives the bits that say so in its word. */
export function noteRunningBranch(tree: TreeState, parent: NodeRecord, word: number, branch: number): number {
  if (parent.stampSlot >= 0 && (branch !== word >> BRANCH_SHIFT || (word & STATUS_BITS) !== RUNNING)) {
    tree.words[parent.stampSlot] = tree.ticks;
  }
  return branch << BRANCH_SHIFT;
}

export function noteStart(tree: TreeState, action: NodeRecord): void {
  if (action.stampSlot >= 0) tree.words[action.stampSlot] = tree.ticks;
}

/**
 * Halts, innermost first, the RUNNING branches that `action` displaces; with `dryRun` it only looks.
 * Returns whether it left one running because the action is tried first.
 */
export function displace(tree: TreeState, action: NodeRecord, dryRun: boolean): boolean {
  if ((tree.mode & (START_FIRST | CLEANING_UP)) !== 0) return false;
  const { words } = tree;
  let triedFirst = false;
  for (let contender = action.contender; contender !== undefined; ) {
    const parent = contender.parent as NodeRecord;
    const running = words[parent.slot] >> BRANCH_SHIFT;
    if (parent.form === POLICY) {
      for (const sibling of (tree.frames[parent.frameSlot] as PolicyFrame).displacedBy(contender)) {
        triedFirst = spareOrHalt(tree, action, sibling, dryRun) || triedFirst;
      }
    } else if (running > contender.branch) {
      triedFirst = spareOrHalt(tree, action, parent.children[running], dryRun) || triedFirst;
    }
    contender = parent.contender;
  }
  tree.stopIfAsked();
  return triedFirst;
}

function spareOrHalt(tree: TreeState, action: NodeRecord, sibling: NodeRecord, dryRun: boolean): boolean {
  if (statusOf(tree, sibling) !== RUNNING) return false;
  const { words } = tree;
  const { stampSlot } = sibling.parent as NodeRecord;
  if (action.stampSlot >= 0 && stampSlot >= 0 && words[action.stampSlot] >= words[stampSlot]) return true;
  if (!dryRun) resetNode(tree, sibling, haltCode(BY_PREEMPTION, action));
  return false;
}
