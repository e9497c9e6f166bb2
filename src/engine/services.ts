import type { Layout } from "../blackboard/scope.ts";
import { type Clock, systemClock } from "../define/clock.ts";
import type { NodeError } from "../define/errors.ts";
import { type Report, warn } from "../define/report.ts";
import type { Activation } from "./activation.ts";
import type { BaseContext } from "./base-context.ts";
import type { Given } from "./hold.ts";
import type { Interception } from "./intercept.ts";
import type { NodeRecord } from "./node-record.ts";
import type { Finishing } from "./stopping/settled-work.ts";
import type { WindDowns } from "./stopping/wind-down.ts";
import type { TreeState } from "./tree-state.ts";

/** Whatever ticks the tree: a run loop, or the node that holds it. */
export interface Driver {
  /** Asks for a tick at once. */
  wake(): void;
  /** Asks for a tick at the usual pace. */
  tickAgain(): void;
  /** Asks for a tick at this time of the tree. Only an `action`'s request outlasts the next tick. */
  wakeAt(time: number, action?: Activation): void;
  /** Wraps a pause or a halt by the caller. `interrupt` says whether the tree has stopped, as it may in a pause too. */
  interrupting?(interrupt: () => boolean, isHalt: boolean): void;
  /** Of a hosted tree: does `work` within a tick of that. */
  tickAside?(work: () => void): void;
  /** Present on one that gives way to a run. */
  giveWay?(): void;
  /** Of a run: what aborts it. */
  readonly signal?: AbortSignal | undefined;
  /** A debugger held this tick for so long. */
  held?(ms: number): void;
}

/** Finds where a tick's time goes. */
export interface Meter {
  /** The time since the last lap was this node's. */
  lap(node: NodeRecord): void;
}

/** What most trees in a crowd never need, apart so that they stay small. */
export class Services {
  clock: Clock = systemClock;
  /** The clock's time less the tree's. */
  timeOffset = 0;
  /** The tree's time, while it stands still. */
  frozenAt: number | undefined = undefined;
  /** The last time that a node has read in this tick, if `TIMED` is set. */
  seenTime = 0;
  /** How long debuggers have held its ticks, in all. */
  heldMs = 0;
  /** Replaces the test of `context.reached`, for tools that explore a tree. */
  isDue: ((time: number, node: NodeRecord) => boolean) | undefined = undefined;
  /** The parents that a tick may pass by until their deadline, and the earliest of those. */
  waiters: { readonly deadline: number; isListed: boolean }[] = [];
  dueAt = Infinity;
  /** By the index of a series: see `SKIPPING`. */
  readonly skips: number[] = [];
  seed: number | undefined = undefined;
  windDownMs = 5000;
  windDowns: WindDowns | undefined = undefined;
  /** The nodes that are held, and what each condition was last held for: see hold.ts. */
  readonly held = new Set<NodeRecord>();
  /** Results that nodes give once in place of a run, and by a parent, those that lapse when it starts again. */
  given: { readonly results: Map<NodeRecord, Given>; readonly within: Map<number, NodeRecord[]> } | undefined =
    undefined;
  readonly waits = new Map<NodeRecord, { reason: string; tick: number; toldAt: number }>();
  finishing: Finishing | undefined = undefined;
  /** What the present node has given to its shared context. */
  readonly notes: Pick<BaseContext, "reason" | "cleanups"> = { reason: undefined, cleanups: undefined };
  onReport: (report: Report) => void = warn;
  interceptions: readonly Interception[] = [];
  meter: Meter | undefined = undefined;
  driver: Driver | undefined = undefined;
  /** The action of another tree whose work this tree is. */
  host: Activation | undefined = undefined;
  /** The tree that an action of this one is ticking now. A halt stops its tick too. */
  guest: TreeState | undefined = undefined;
  /** Outputs written between ticks, by slot. */
  pendingOutputs: Map<Activation, Map<number, unknown>> | undefined = undefined;
  /** What swaps have left of the trees before them, for the work that still winds down there. */
  formers: WeakMap<Layout, TreeState> | undefined = undefined;
  fault: { readonly node: NodeRecord; readonly error: NodeError } | undefined = undefined;
  /** A swap is halting nodes, so the rest fit neither the old tree nor the new one. */
  isHalfSwapped = false;
  /** What ended the last run that was rejected: see ending.ts. */
  endError: unknown = undefined;

  /** Whether new ones would do as well. */
  get areUnused(): boolean {
    const isEmpty = (value: unknown): boolean => ((value as Set<never>)?.size ?? (value as never[])?.length) === 0;
    return Object.entries(new Services()).every(([name, blank]) => {
      const value = this[name as "seed"];
      return value === blank || name === "notes" || (typeof blank === "object" && isEmpty(value));
    });
  }

  /** The generator is Mulberry32, whose whole state is one integer for a snapshot. */
  random(): number {
    this.seed = ((this.seed ?? Math.random() * 2 ** 32) + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.seed ^ (this.seed >>> 15), this.seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** The clock, less the time that ticks were held. Unlike the tree's time, it runs on in a pause. */
  get unheldClock(): Clock {
    return {
      now: () => this.clock.now() - this.heldMs,
      schedule: (callback, delayMs) => {
        let cancel: () => void;
        const wait = (ms: number): void => {
          const { heldMs } = this;
          const clock = this.clock.wall ?? this.clock;
          cancel = clock.schedule(() => (this.heldMs > heldMs ? wait(this.heldMs - heldMs) : callback()), ms);
        };
        wait(delayMs);
        return () => cancel();
      },
    };
  }
}
