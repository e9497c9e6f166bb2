import { type Code, FAILURE, IDLE, RUNNING } from "../model/status.ts";
import { Activation, landPendingOutputs } from "./activation.ts";
import { noteStop } from "./ending.ts";
import type { Frame } from "./frame.ts";
import { Excuser, Journal, type JournalReader } from "./journal.ts";
import type { NodeRecord } from "./node-record.ts";
import { dropCleanups, tickCleanups } from "./stopping/cleanup.ts";
import { haltNode, resetNode } from "./stopping/halt.ts";
import { BY_CALLER, BY_ERROR, BY_PAUSE, haltCode, NO_HALT } from "./stopping/halt-cause.ts";
import { settledAt } from "./stopping/settled-work.ts";
import { forgetOverdue, ownerOf, windDownsOf } from "./stopping/wind-down.ts";
import { tickNode } from "./tick.ts";
import {
  BUSY,
  DUE,
  FAILED,
  FROZEN,
  HALT_ASKED,
  HAS_DEADLINES,
  IN_CLEANUP,
  JOURNALED,
  LAST_TICK,
  NOT_BEGUN,
  OUTPUTS_PENDING,
  OWES_CLEANUPS,
  PAUSED,
  PAUSING,
  RESETTING,
  STILL,
  STOPPING,
  TIMED,
  type TreeState,
  ticking,
  WINDING_DOWN,
} from "./tree-state.ts";
import { SUSPENDED, statusOf, WAS_HALTED } from "./word.ts";

// What a caller can do to a whole tree: tick, halt, reset, pause, resume and follow it.

/** `clockTime` is a reading of the tree's clock that the caller has just made. `walk` takes the place of the usual one. */
export const tickTree = (tree: TreeState, clockTime?: number, walk?: () => Code): Code => {
  const { root, mode } = tree;
  if ((mode & (BUSY | PAUSED | STILL)) !== 0) {
    refuseIfBusy(tree, "tick");
    return statusOf(tree, root);
  }
  tree.mode = (mode | BUSY) & ~FAILED;
  tree.ticks++;
  tree.verdict = -1;
  if ((mode & (JOURNALED | OUTPUTS_PENDING | HAS_DEADLINES)) !== 0) beginTick(tree, clockTime);
  const outer = ticking.tree;
  ticking.tree = tree;
  let status = IDLE;
  try {
    status = (mode & OWES_CLEANUPS) === 0 && walk === undefined ? tickNode(tree, root) : walkOtherwise(tree, walk);
    if (status === FAILURE) tree.mode |= FAILED;
  } catch (thrown) {
    tree.catchThrow(thrown);
  }
  ticking.tree = outer;
  if (walk === undefined) tree.ending = status;
  if ((tree.mode & (JOURNALED | STOPPING | PAUSING | FROZEN | HAS_DEADLINES | DUE)) !== 0) return endTick(tree, status);
  tree.current = -1;
  tree.mode &= ~(BUSY | TIMED);
  return status;
};

function walkOtherwise(tree: TreeState, walk: (() => Code) | undefined): Code {
  if (walk !== undefined) return walk();
  tickCleanups(tree);
  return tickNode(tree, tree.root);
}

const beginTick = (tree: TreeState, reading: number | undefined): void => {
  const hasDeadlines = (tree.mode & HAS_DEADLINES) !== 0;
  const clockTime = reading ?? (hasDeadlines ? tree.services.clock.now() : undefined);
  if (tree.journal !== undefined) {
    tree.journal.open(clockTime);
    tree.journal?.tape?.beginTick();
  }
  if ((tree.mode & OUTPUTS_PENDING) !== 0) landPendingOutputs(tree);
  if (hasDeadlines && tree.hasReached(tree.services.dueAt, undefined, clockTime)) tree.mode |= DUE;
};

const endTick = (tree: TreeState, status: Code): Code => {
  if (status > RUNNING) tree.journal?.reset(tree.root, NO_HALT);
  if ((tree.mode & (HAS_DEADLINES | DUE)) !== 0) reviewDeadlines(tree);
  return leave(tree, status);
};

/** Asks for a tick at the earliest deadline, on behalf of the parents that ticks pass by until then. */
function reviewDeadlines(tree: TreeState): void {
  const { lazyServices: services } = tree;
  if (services === undefined) {
    tree.mode &= ~DUE;
    return;
  }
  const { waiters } = services;
  let count = 0;
  let dueAt = Infinity;
  for (const waiter of waiters) {
    waiter.isListed = waiter.deadline < Infinity;
    if (waiter.isListed) waiters[count++] = waiter;
    dueAt = Math.min(dueAt, waiter.deadline);
  }
  if (count < waiters.length) waiters.length = count;
  services.dueAt = dueAt;
  tree.mode &= count === 0 ? ~(DUE | HAS_DEADLINES) : ~DUE;
  if (count > 0) services.driver?.wakeAt(dueAt);
}

/** A tick in which only `work` is done. What the last real one has left, its failure and its deadlines, stays. */
export function tickAside(tree: TreeState, work: () => void): void {
  const { mode, verdict, reason } = tree;
  tree.tape?.act("sweep");
  try {
    tickTree(tree, undefined, () => {
      work();
      // Now, since an observer of this tick may take a snapshot.
      Object.assign(tree, { verdict, reason });
      return statusOf(tree, tree.root);
    });
  } finally {
    Object.assign(tree, { mode: tree.mode | (mode & (FAILED | DUE)), verdict, reason });
  }
}

export function refuseIfBusy(tree: TreeState, method: string): void {
  if ((tree.mode & BUSY) === 0) return;
  throw new Error(`${method}() was called within a tick or a halt of the same tree. Call it after that has returned.`);
}

/** Ends a tick, given its status, or anything else. The journal's readers may still ask for a stop. IDLE is a stop. */
const leave = (tree: TreeState, status: Code | undefined): Code => {
  if (tree.journal !== undefined) tree.journal.drain();
  if ((tree.mode & (STOPPING | PAUSING)) !== 0) return stop(tree, status);
  rest(tree, status);
  return status ?? RUNNING;
};

const rest = (tree: TreeState, status: Code | undefined): void => {
  tree.current = -1;
  tree.mode &= ~(BUSY | STOPPING | PAUSING | FROZEN | TIMED);
  if (tree.journal !== undefined) tree.journal.rest(status);
};

/** Does the halt or the pause that was asked for, and throws the tick's fault. */
function stop(tree: TreeState, status: Code | undefined): Code {
  const { root, lazyServices } = tree;
  if ((tree.mode & STOPPING) === 0) suspendActions(tree);
  const stopped = (tree.mode & STOPPING) !== 0;
  if (stopped) {
    const thrower = lazyServices?.fault?.node;
    resetNode(tree, root, haltCode(thrower === undefined ? BY_CALLER : BY_ERROR, thrower ?? root));
    if ((tree.mode & RESETTING) !== 0) dropCleanups(tree);
    forget(tree, tree.program.forgetful);
    if (status !== undefined) tree.mode &= ~FAILED;
    noteStop(tree, status !== undefined && status > RUNNING);
    tree.journal?.drain();
  }
  const fault = tree.lazyServices?.fault;
  if (fault !== undefined) tree.services.fault = undefined;
  rest(tree, stopped && status !== undefined ? IDLE : status);
  if (fault !== undefined) throw fault.error;
  return stopped ? IDLE : (status ?? RUNNING);
}

/** Halts or pauses now or, within a tick, once the present callback has returned. */
export function interrupt(tree: TreeState, request: number, first?: () => void): void {
  tree.mode |= request;
  if ((tree.mode & BUSY) !== 0) return;
  tree.mode |= BUSY;
  tree.journal?.open(undefined);
  const driver = tree.lazyServices?.driver;
  const work = (): boolean => {
    first?.();
    return leave(tree, undefined) === IDLE;
  };
  if (driver?.interrupting === undefined) work();
  else driver.interrupting(work, request === STOPPING);
}

/** Hands the journal's readers all that has happened, without waiting for the end of a tick. */
export function flushJournal(tree: TreeState): void {
  if ((tree.mode & BUSY) !== 0) tree.journal?.drain();
  else if (tree.journal?.unwritten.size) interrupt(tree, 0);
}

/** Gives the reader that `make` returns all that happens from now on. Returns the function that stops it. */
export function readJournal(tree: TreeState, make: (excuser: Excuser) => JournalReader): () => void {
  flushJournal(tree);
  const excuser = new Excuser(tree);
  const reader = make(excuser);
  const journal = tree.journal ?? new Journal(tree);
  journal.setReaders([...journal.readers, reader]);
  return () => {
    flushJournal(tree);
    excuser.isStopped = true;
    tree.journal?.setReaders(tree.journal.readers.filter((other) => other !== reader));
  };
}

export function haltTree(tree: TreeState): void {
  tree.tape?.act("halt");
  askForStop(tree, false);
}

/** Within a cleanup the tick is only frozen, until that has returned: see `tickAsCleanup`. */
function askForStop(tree: TreeState, isInCleanup: boolean): void {
  const guest = tree.lazyServices?.guest;
  const freezes = isInCleanup || (tree.mode & (IN_CLEANUP | LAST_TICK)) === IN_CLEANUP;
  if (guest !== undefined) askForStop(guest, freezes);
  if (freezes) tree.mode |= isInCleanup ? FROZEN : FROZEN | HALT_ASKED;
  else interrupt(tree, STOPPING);
}

function forget(tree: TreeState, nodes: readonly NodeRecord[]): void {
  for (const node of nodes) {
    const frame = tree.frames[node.frameSlot] as Frame | undefined;
    if (frame !== undefined && statusOf(tree, node) !== RUNNING) frame.memory = node.behavior.memory?.();
  }
}

/** Halts the tree and its cleanups. */
export function haltAll(tree: TreeState): void {
  tree.tape?.act("haltAll");
  tree.mode |= RESETTING;
  try {
    askForStop(tree, false);
  } finally {
    tree.mode &= ~RESETTING;
  }
}

export function resetTree(tree: TreeState): void {
  refuseIfBusy(tree, "reset");
  try {
    haltAll(tree);
  } finally {
    clearTree(tree);
  }
}

/** What a reset does after its halt. */
export function clearTree(tree: TreeState): void {
  tree.tape?.act("clear");
  tree.ending = NOT_BEGUN;
  tree.mode &= ~FAILED;
  if ((tree.mode & WINDING_DOWN) !== 0) forgetOverdue(windDownsOf(tree));
  resumeTree(tree);
  forget(tree, tree.records);
}

export function pauseTree(tree: TreeState): void {
  if ((tree.mode & PAUSED) !== 0) return;
  tree.tape?.act("pause");
  const { guest } = tree.services;
  if (guest !== undefined) pauseTree(guest);
  tree.services.frozenAt = tree.now();
  tree.mode |= PAUSED;
  interrupt(tree, PAUSING);
}

export function resumeTree(tree: TreeState): void {
  if ((tree.mode & PAUSED) === 0) return;
  if ((tree.mode & STILL) === 0) tree.setTime(tree.now());
  tree.tape?.act("resume");
  tree.mode &= ~(PAUSED | PAUSING);
  tree.wake();
}

/** Halts the running actions, but leaves them RUNNING for their parents, so that the next tick starts them again. */
function suspendActions(tree: TreeState): void {
  if ((tree.mode & OUTPUTS_PENDING) !== 0) landPendingOutputs(tree);
  for (const node of tree.records) {
    const activation = tree.frames[node.activationSlot] as Activation | undefined;
    if (activation === undefined) continue;
    const { onPaused, onInterrupted } = activation.origin.behavior;
    // Work that has ended keeps its result for the next tick, but must let go of what it holds now.
    if (activation.settlement !== undefined) activation.end();
    else if (onPaused !== undefined) tree.attemptCall(node, onPaused, activation);
    else if (onInterrupted !== "continue" && settledAt(activation, Infinity) === Infinity) {
      haltNode(tree, node, haltCode(BY_PAUSE, node));
      suspend(tree, node, "a pause");
      tree.words[node.slot] |= WAS_HALTED;
    }
  }
  for (const cleanup of tree.services.windDowns?.cleanups.slice() ?? []) {
    if (cleanup.tree === tree) continue;
    tree.tape?.act("pauseGuest", ownerOf(cleanup.route));
    tree.attemptCall(ownerOf(cleanup.route), () => pauseTree(cleanup.tree));
  }
  tree.journal?.drain();
}

/** Marks an action that is no longer at work to start again at its next tick or, if it must not, to fail there. */
export function suspend(tree: TreeState, node: NodeRecord, interruption: string): void {
  tree.words[node.slot] = RUNNING | SUSPENDED;
  if (node.behavior.onInterrupted !== "fail") return;
  const reason = `it was interrupted by ${interruption}, and must not be repeated`;
  tree.frames[node.activationSlot] = Activation.settled(tree, node, { answer: "FAILURE" }, reason);
}
