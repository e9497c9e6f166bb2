import type { Store } from "../blackboard/store.ts";
import type { NodeError } from "../define/errors.ts";
import type { HaltCause, Swap, TreeNode } from "../define/tree-node.ts";
import { ERROR, type Excuser, type Journal, type JournalReader, WRITE } from "../engine/journal.ts";
import { type Code, changeOf, fromOf, IDLE, STATUSES, type Status, subjectOf, toOf } from "../model/status.ts";

/** One node's change of status. A halt is RUNNING to IDLE, and has `halt`. */
export interface Transition {
  readonly node: TreeNode;
  readonly from: Status;
  readonly to: Status;
  /** The number of the tick that is under way, or of the last one; from 1. */
  readonly tick: number;
  /** The tree's time when that tick or halt began. */
  readonly time: number;
  readonly halt: HaltCause | undefined;
  /** On a FAILURE: why this node failed, or the one below it whose failure it passes on. */
  readonly reason: string | undefined;
}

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
  /** For each error of a node, in its place among the transitions. */
  readonly onError?: (error: NodeError) => void;
  /** After `tree.swap`, before any transition of the new nodes. */
  readonly onSwap?: (swap: Swap) => void;
}

export function viewEntry(store: Store, slot: number, value: unknown): EntryView {
  const { scope, key } = store.address(slot);
  return { scope: scope.path, key, value };
}

/** Reads the journal for `tree.observe`. */
export class Observer implements JournalReader {
  readonly needsWrites: boolean;
  private readonly written = new Set<number>();
  private readonly listener: (transition: Transition) => void;
  private readonly options: ObserveOptions;
  private readonly excuser: Excuser;

  constructor(listener: Observer["listener"], { onWrite, onTick, onError, onSwap }: ObserveOptions, excuser: Excuser) {
    this.needsWrites = onWrite !== undefined;
    this.listener = listener;
    this.options = { onWrite, onTick, onError, onSwap };
    this.excuser = excuser;
  }

  read({ codes, details, tree, tick, time }: Journal, start: number, end: number): void {
    const { listener, excuser } = this;
    const { records } = tree;
    for (let at = start; at < end; at++) {
      let step = codes[at];
      let halt: HaltCause | undefined;
      let reason: string | undefined;
      if (step < 0) {
        step = ~step;
        if (changeOf(step) >= WRITE) {
          this.readOther(step, details[at]);
          continue;
        }
        if (toOf(step) === IDLE) halt = details[at] as HaltCause;
        else reason = details[at] as string;
      }
      const node = records[subjectOf(step) - 1];
      excuser.tell(listener, {
        node,
        from: STATUSES[fromOf(step)],
        to: STATUSES[toOf(step)],
        tick,
        time,
        halt,
        reason,
      });
    }
  }

  /** That journal keeps no writes. */
  readFormer(journal: Journal, start: number, end: number): void {
    this.read(journal, start, end);
  }

  afterSwap({ tick, time }: Journal, swap: Swap, started: readonly TreeNode[]): void {
    const { excuser, listener, options } = this;
    if (options.onSwap !== undefined) excuser.tell(options.onSwap, swap);
    for (const node of started) {
      excuser.tell(listener, { node, from: "IDLE", to: "RUNNING", tick, time, halt: undefined, reason: undefined });
    }
  }

  private readOther(step: number, detail: unknown): void {
    const { onError } = this.options;
    if (changeOf(step) === WRITE && this.needsWrites) this.written.add(subjectOf(step));
    else if (changeOf(step) === ERROR && onError) this.excuser.tell(onError, detail as NodeError);
  }

  rest({ tree, tick }: Journal, status: Code | undefined): void {
    const { written, excuser } = this;
    const { onWrite, onTick } = this.options;
    if (onWrite !== undefined && written.size > 0) {
      const slots = [...written].sort((a, b) => a - b);
      written.clear();
      for (const slot of slots) excuser.tell(onWrite, viewEntry(tree, slot, tree.read(slot)));
    }
    if (onTick !== undefined && status !== undefined) excuser.tell(() => onTick(tick, STATUSES[status]), undefined);
  }
}
