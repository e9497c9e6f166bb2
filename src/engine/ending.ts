import { IDLE, RUNNING, STATUSES, type Status } from "../model/status.ts";
import { NOT_BEGUN, type TreeState } from "./tree-state.ts";

// A tree's `ending` says how its run stands, for snapshots: RUNNING, the result of its last tick, IDLE after a halt,
// NOT_BEGUN or REJECTED. Each tick sets it anew.

/** An error or an abort has ended it. `Services.endError` has that. */
const REJECTED = 6;
const KIND_BITS = 7;
/** Added to an ending that came from a snapshot. A run gives that one again, and does not start over. */
const RESTORED = 8;

/** What a run resolves with, or rejects with. */
export type Outcome = Status | { readonly error: unknown };

/** How the tree's run has ended, if it has. */
export function outcomeOf(tree: TreeState): Outcome | undefined {
  const kind = tree.ending & KIND_BITS;
  if (kind === RUNNING || kind === NOT_BEGUN) return undefined;
  return kind === REJECTED ? { error: tree.services.endError } : STATUSES[kind];
}

export function setOutcome(tree: TreeState, outcome: Outcome, isRestored = hasRestoredEnding(tree)): void {
  const isStatus = typeof outcome === "string";
  if (!isStatus) tree.services.endError = outcome.error;
  tree.ending = (isStatus ? STATUSES.indexOf(outcome) : REJECTED) | (isRestored ? RESTORED : 0);
}

export const hasRestoredEnding = (tree: TreeState): boolean => tree.ending >= RESTORED;

/** The tree has been halted. That ends a run which was going on, or whose result `isUndelivered`. The first error counts. */
export function noteStop(tree: TreeState, isUndelivered: boolean): void {
  const { fault, driver } = tree.lazyServices ?? {};
  if (isUndelivered || tree.ending === RUNNING) tree.ending = IDLE;
  if ((tree.ending & KIND_BITS) === REJECTED) return;
  if (driver?.signal?.aborted && !hasRestoredEnding(tree)) setOutcome(tree, { error: driver.signal.reason });
  else if (fault !== undefined) setOutcome(tree, { error: fault.error });
}
