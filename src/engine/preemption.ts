import { BRANCH_SHIFT, RUNNING } from "../model/status.ts";
import { resetNode } from "./halt.ts";
import { BY_PREEMPTION, haltCode } from "./halt-cause.ts";
import { type NodeRecord, POLICY } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { CLEANING_UP, START_FIRST, type TreeState } from "./tree-state.ts";
import { statusOf } from "./word.ts";

// A stateful action can decline in `onStart`. So that it cannot restart the running branch on every tick, one that has
// already started in that branch's turn is tried first. Both moments are kept as tick numbers, called stamps.
// A turn begins when a control ends its tick with another running child than before, or with its first.

export const noteStart = (tree: TreeState, action: NodeRecord): void => {
  tree.words[action.stampSlot] = tree.ticks;
};

/**
 * Halts, innermost first, the RUNNING branches that `action` displaces; with `dryRun` it only looks.
 * Returns whether it left one running because the action is tried first.
 */
export const displace = (tree: TreeState, action: NodeRecord, dryRun: boolean): boolean => {
  if ((tree.mode & (START_FIRST | CLEANING_UP)) !== 0) return false;
  const { words } = tree;
  let triedFirst = false;
  for (let contender = action.contender; contender !== undefined; ) {
    const parent = contender.parent as NodeRecord;
    const running = words[parent.slot] >> BRANCH_SHIFT;
    if (parent.form === POLICY) {
      triedFirst = displaceChosen(tree, action, contender, dryRun) || triedFirst;
    } else if (running > contender.branch) {
      triedFirst = spareOrHalt(tree, action, parent.children[running], dryRun) || triedFirst;
    }
    contender = parent.contender;
  }
  tree.stopIfAsked();
  return triedFirst;
};

/** The siblings that a control's own `tick` has named. */
function displaceChosen(tree: TreeState, action: NodeRecord, contender: NodeRecord, dryRun: boolean): boolean {
  const frame = tree.frames[(contender.parent as NodeRecord).frameSlot] as PolicyFrame;
  let triedFirst = false;
  for (const sibling of frame.displacedBy(contender))
    triedFirst = spareOrHalt(tree, action, sibling, dryRun) || triedFirst;
  return triedFirst;
}

const spareOrHalt = (tree: TreeState, action: NodeRecord, sibling: NodeRecord, dryRun: boolean): boolean => {
  if (statusOf(tree, sibling) !== RUNNING) return false;
  const { words } = tree;
  const { stampSlot } = sibling.parent as NodeRecord;
  if (action.stampSlot >= 0 && stampSlot >= 0 && words[action.stampSlot] >= words[stampSlot]) return true;
  if (!dryRun) resetNode(tree, sibling, haltCode(BY_PREEMPTION, action));
  return false;
};
