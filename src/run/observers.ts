import { messageOf } from "../define/errors.ts";
import { readHaltCause, type Transition } from "../engine/halt-cause.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { OBSERVED, type Services, type TreeState } from "../engine/tree-state.ts";
import { verdictReason } from "../engine/verdict.ts";
import { type Code, FAILURE, IDLE, RUNNING, STATUSES, type Status } from "../model/status.ts";
import { isThenable } from "../model/thenable.ts";

/** An entry of the main tree's blackboard or of a subtree's. */
export interface EntryView {
  /** The subtree instance that owns it, as BehaviorTree.CPP names it; empty for the main tree. */
  readonly scope: string;
  readonly key: string;
  /** `undefined` once it was unset. */
  readonly value: unknown;
}

/** What an observer may hear besides transitions. */
export interface ObserveOptions {
  /** After each tick or halt, for each entry that was written since the last call. */
  readonly onWrite?: (entry: EntryView) => void;
  /** After each tick, with its number and its result. A tick that threw or was halted gives IDLE. */
  readonly onTick?: (tick: number, status: Status) => void;
}

export interface Observer extends ObserveOptions {
  readonly listener: (transition: Transition) => void;
  /** The versions of the entries that `onWrite` has seen. */
  readonly seen: number[];
  failed: boolean;
}

export function addObserver(tree: TreeState, listener: Observer["listener"], options: ObserveOptions): () => void {
  const { services } = tree;
  const { onWrite, onTick } = options;
  const observer = { listener, onWrite, onTick, seen: onWrite ? tree.versions.slice() : [], failed: false };
  // The list is replaced, never changed, since a listener may add or remove one.
  services.observers = [...services.observers, observer];
  if ((tree.mode & OBSERVED) === 0) services.eventTime = tree.now();
  tree.mode |= OBSERVED;
  return () => {
    services.observers = services.observers.filter((other) => other !== observer);
    if (services.observers.length === 0) tree.mode &= ~OBSERVED;
  };
}

/** Watching never changes what a tree does, so an observer's throw is only reported, and only its first. */
function excuse(tree: TreeState, observer: Observer, error: unknown): void {
  if (observer.failed) return;
  observer.failed = true;
  tree.report({ kind: "observer-failed", error, message: `An observer threw: ${messageOf(error)}` });
}

function excuseRejection(tree: TreeState, observer: Observer, answer: unknown): void {
  if (isThenable(answer)) answer.then(undefined, (error) => excuse(tree, observer, error));
}

export const emit = (tree: TreeState, node: NodeRecord, from: Code, to: Code): void => {
  const { observers, eventTime } = tree.lazyServices as Services;
  const transition: Transition = {
    node,
    from: STATUSES[from],
    to: STATUSES[to],
    tick: tree.ticks,
    time: eventTime,
    halt: from === RUNNING && to === IDLE ? readHaltCause(tree) : undefined,
    reason: to === FAILURE ? verdictReason(tree) : undefined,
  };
  for (let index = 0; index < observers.length; index++) {
    try {
      const answer = observers[index].listener(transition);
      if (answer !== undefined) excuseRejection(tree, observers[index], answer);
    } catch (error) {
      excuse(tree, observers[index], error);
    }
  }
};

export function viewEntry(tree: TreeState, slot: number): EntryView {
  const { scope, key } = tree.address(slot);
  return { scope: scope.path, key, value: tree.read(slot) };
}

/** Tells observers of the entries that were written and, given its `status`, of the end of a tick. */
export function emitEnd(tree: TreeState, status?: Code): void {
  for (const observer of tree.services.observers) {
    const { onWrite, onTick, seen } = observer;
    try {
      for (let slot = 0; onWrite !== undefined && slot < tree.versions.length; slot++) {
        if (tree.versions[slot] === (seen[slot] ?? 0)) continue;
        seen[slot] = tree.versions[slot];
        excuseRejection(tree, observer, onWrite(viewEntry(tree, slot)));
      }
      if (status !== undefined) excuseRejection(tree, observer, onTick?.(tree.ticks, STATUSES[status]));
    } catch (error) {
      excuse(tree, observer, error);
    }
  }
}
