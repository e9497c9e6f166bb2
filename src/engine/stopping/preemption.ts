import { RUNNING } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import { frameOf } from "../frame.ts";
import { type NodeRecord, POLICY } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { HOSTED, IN_CLEANUP, LAST_TICK, START_FIRST, type TreeState } from "../tree-state.ts";
import { PLACE_SHIFT, statusOf } from "../word.ts";
import { haltNode } from "./halt.ts";
import { BY_PREEMPTION, haltCode } from "./halt-cause.ts";
import { windDownsOf } from "./wind-down.ts";

// A stateful action can decline in `onStart`. So that it cannot restart the running branch on every tick, one that has
// already started in that branch's turn is tried first. Both moments are kept as tick numbers, called stamps.

// What `displace` does.
export const ONLY_LOOK = 0;
export const HALT_UNLESS_TRIED = 1;
export const HALT_ALL = 2;

export const noteStart = (tree: TreeState, action: NodeRecord): void => {
  if (action.stampSlot >= 0) tree.words[action.stampSlot] = tree.ticks;
  if ((tree.mode & HOSTED) === 0) return;
  const { engine, node } = tree.host;
  engine.tape?.act("noteStart", node);
  noteStart(engine, node);
};

/**
 * Halts, innermost first, the RUNNING branches that `action` displaces, and then those around the node that hosts its
 * tree. Returns whether it left one running because the action is tried first.
 */
export const displace = (tree: TreeState, action: NodeRecord, manner: number): boolean => {
  if ((tree.mode & (START_FIRST | LAST_TICK)) !== 0) return false;
  const boundary = (tree.mode & IN_CLEANUP) === 0 ? -1 : boundaryOf(tree);
  let triedFirst = false;
  for (let contender = action.contender; contender !== undefined && contender.index > boundary; ) {
    const parent = contender.parent as NodeRecord;
    if (parent.form === POLICY) {
      const { children } = frameOf(tree, parent) as PolicyFrame;
      if (children.displaces !== undefined && displaceChosen(tree, action, children.displacedBy(contender), manner)) {
        triedFirst = true;
      }
    } else {
      const running = tree.words[parent.slot] >> PLACE_SHIFT;
      if (running > contender.branch && spareOrHalt(tree, action, parent.children[running], manner)) triedFirst = true;
    }
    contender = parent.contender;
  }
  tree.current = action.index;
  tree.stopIfAsked();
  return ((tree.mode & HOSTED) !== 0 && boundary < 0 && displaceOutside(tree.host, action, manner)) || triedFirst;
};

/** A cleanup whose parent was halted displaces nothing outside itself. This gives its index, or else -1. */
function boundaryOf(tree: TreeState): number {
  const { cleaning } = windDownsOf(tree);
  return cleaning?.tree === tree ? cleaning.node.index : -1;
}

function displaceOutside({ engine, node }: Activation, action: NodeRecord, manner: number): boolean {
  if (action.preempts && manner === ONLY_LOOK) return false;
  const outerManner = action.preempts ? HALT_ALL : manner;
  engine.tape?.act("displace", node, outerManner);
  return displace(engine, node, outerManner);
}

/** The siblings that a control's own `tick` has named. */
function displaceChosen(tree: TreeState, action: NodeRecord, siblings: readonly NodeRecord[], manner: number): boolean {
  return siblings.filter((sibling) => spareOrHalt(tree, action, sibling, manner)).length > 0;
}

const spareOrHalt = (tree: TreeState, action: NodeRecord, sibling: NodeRecord, manner: number): boolean => {
  if (statusOf(tree, sibling) !== RUNNING) return false;
  const { words } = tree;
  const { stampSlot } = sibling.parent as NodeRecord;
  if (manner !== HALT_ALL && action.stampSlot >= 0 && words[action.stampSlot] >= words[stampSlot]) return true;
  if (manner !== ONLY_LOOK) haltNode(tree, sibling, haltCode(BY_PREEMPTION, action));
  return false;
};
