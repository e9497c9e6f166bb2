import { type Code, FAILURE, IDLE, RUNNING, SUSPENDED } from "../model/status.ts";
import { emit, emitEnd } from "../run/observers.ts";
import { Activation, landPendingOutputs } from "./activation.ts";
import type { Frame } from "./frame.ts";
import { haltAction, resetNode } from "./halt.ts";
import { BY_CALLER, BY_ERROR, BY_PAUSE, haltCode } from "./halt-cause.ts";
import { GENERAL, type NodeRecord, SERIES } from "./node-record.ts";
import { runSeries } from "./series.ts";
import { tickNode } from "./tick.ts";
import {
  BUSY,
  EVENTFUL,
  FAILED,
  OBSERVED,
  OUTPUTS_PENDING,
  PAUSED,
  PAUSING,
  STOPPING,
  type TreeState,
} from "./tree-state.ts";
import { forgetOverdue, trackWindDown } from "./wind-down.ts";
import { markFinished, statusOf } from "./word.ts";

// What a caller can do to a whole tree: tick, halt, reset, pause and resume it.

export const tickTree = (tree: TreeState): Code => {
  const { root } = tree;
  if ((tree.mode & (BUSY | PAUSED | OUTPUTS_PENDING | OBSERVED)) !== 0) {
    refuseIfBusy(tree, "tick");
    if ((tree.mode & PAUSED) !== 0) return statusOf(tree, root);
    if ((tree.mode & OUTPUTS_PENDING) !== 0) landPendingOutputs(tree);
    stampTime(tree);
  }
  tree.mode = (tree.mode | BUSY) & ~FAILED;
  tree.ticks++;
  tree.verdict = -1;
  let status = IDLE;
  try {
    const isPlain = root.form === SERIES && root.route !== GENERAL && (tree.mode & EVENTFUL) === 0;
    status = isPlain ? runSeries(tree, root) : tickNode(tree, root);
    if (status !== RUNNING) {
      if (isPlain) markFinished(tree, root, status);
      resetNode(tree, root, -1);
      if (status === FAILURE) tree.mode |= FAILED;
    }
  } catch (thrown) {
    tree.catchThrow(thrown);
  }
  if ((tree.mode & (EVENTFUL | PAUSING)) !== 0) return leave(tree, status);
  tree.current = -1;
  tree.mode &= ~BUSY;
  return status;
};

export function refuseIfBusy(tree: TreeState, method: string): void {
  if ((tree.mode & BUSY) === 0) return;
  throw new Error(`${method}() was called within a tick or a halt of the same tree. Call it after that has returned.`);
}

function stampTime(tree: TreeState): void {
  if ((tree.mode & OBSERVED) !== 0) tree.services.eventTime = tree.now();
}

/** Ends a tick, given its status, or a halt: does what was asked within it, and throws its fault. IDLE is a stop. */
function leave(tree: TreeState, status?: Code): Code {
  const { root } = tree;
  if ((tree.mode & (PAUSING | STOPPING)) === PAUSING) suspendActions(tree);
  const stopped = (tree.mode & STOPPING) !== 0;
  if (stopped) {
    const thrower = tree.lazyServices?.fault?.node;
    resetNode(tree, root, haltCode(thrower === undefined ? BY_CALLER : BY_ERROR, thrower ?? root));
    if (status !== undefined) tree.mode &= ~FAILED;
  }
  const fault = tree.lazyServices?.fault;
  if (fault !== undefined) tree.services.fault = undefined;
  tree.current = -1;
  tree.mode &= ~(BUSY | STOPPING | PAUSING);
  const result = stopped ? IDLE : (status ?? RUNNING);
  if ((tree.mode & OBSERVED) !== 0) emitEnd(tree, status === undefined ? undefined : result);
  if (fault !== undefined) throw fault.error;
  return result;
}

/** Halts or pauses now or, within a tick, once the present callback has returned. */
function interrupt(tree: TreeState, request: number): void {
  tree.mode |= request;
  if ((tree.mode & BUSY) !== 0) return;
  tree.mode |= BUSY;
  stampTime(tree);
  const driver = tree.lazyServices?.driver;
  if (driver === undefined) leave(tree);
  else driver.interrupting(() => leave(tree) === IDLE, request === STOPPING);
}

export function haltTree(tree: TreeState): void {
  const guest = tree.lazyServices?.guest;
  if (guest !== undefined) haltTree(guest);
  interrupt(tree, STOPPING);
}

export function resetTree(tree: TreeState): void {
  refuseIfBusy(tree, "reset");
  try {
    haltTree(tree);
  } finally {
    tree.mode &= ~FAILED;
    forgetOverdue(tree);
    resumeTree(tree);
    for (const { frameSlot, behavior } of tree.blueprint.records) {
      const frame = tree.frames[frameSlot] as Frame | undefined;
      if (frame !== undefined) frame.memory = behavior.memory?.();
    }
  }
}

export function pauseTree(tree: TreeState): void {
  if ((tree.mode & PAUSED) !== 0) return;
  const { guest } = tree.services;
  if (guest !== undefined) pauseTree(guest);
  tree.services.frozenAt = tree.now();
  tree.mode |= PAUSED;
  interrupt(tree, PAUSING);
}

export function resumeTree(tree: TreeState): void {
  if ((tree.mode & PAUSED) === 0) return;
  tree.setTime(tree.now());
  tree.mode &= ~(PAUSED | PAUSING);
  tree.wake();
}

/** Halts the running actions, but leaves them RUNNING for their parents, so that the next tick starts them again. */
function suspendActions(tree: TreeState): void {
  if ((tree.mode & OUTPUTS_PENDING) !== 0) landPendingOutputs(tree);
  tree.haltCode = haltCode(BY_PAUSE, tree.root);
  for (const node of tree.blueprint.records) {
    const activation = tree.frames[node.activationSlot] as Activation | undefined;
    if (activation === undefined) continue;
    const { onPaused, onInterrupted } = node.behavior;
    // Work that has ended keeps its result for the next tick, but must let go of what it holds now.
    if (activation.settlement !== undefined) activation.end();
    else if (onPaused !== undefined) trackWindDown(tree, node, tree.attempt(node, onPaused, activation, tree.env));
    else if (onInterrupted !== "continue") {
      haltAction(tree, node);
      suspend(tree, node, "a pause");
      if ((tree.mode & OBSERVED) !== 0) emit(tree, node, RUNNING, IDLE);
    }
  }
  tree.haltCode = -1;
}

/** Marks an action that is no longer at work to start again at its next tick or, if it must not, to fail there. */
export function suspend(tree: TreeState, node: NodeRecord, interruption: string): void {
  tree.words[node.slot] = RUNNING | SUSPENDED;
  if (node.behavior.onInterrupted !== "fail") return;
  tree.frames[node.activationSlot] = Activation.settled(
    tree,
    node,
    { answer: "FAILURE" },
    `it was interrupted by ${interruption}, and must not be repeated`,
  );
}
