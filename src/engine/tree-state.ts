import { Store } from "../blackboard/store.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { type Clock, systemClock } from "../define/clock.ts";
import { LogicError, messageOf, NodeError } from "../define/errors.ts";
import { type Report, warn } from "../define/report.ts";
import type { Observer } from "../run/observers.ts";
import type { Activation } from "./activation.ts";
import type { BaseContext } from "./base-context.ts";
import type { Interception } from "./intercept.ts";
import type { NodeRecord } from "./node-record.ts";
import type { WindDown } from "./wind-down.ts";

// The bits of `mode`. The first four are what a plain tick can leave out, and it asks for them all at once.
export const OBSERVED = 1;
/** Interceptors or a meter see each node's tick. */
export const PROBED = 2;
/** An error or `halt()` ends this tick as soon as the present callback returns. */
export const STOPPING = 4;
/** The present instant node has called `fail` or `defer`. */
export const NOTED = 8;
export const EVENTFUL = OBSERVED | PROBED | STOPPING | NOTED;
/** A tick or a halt is under way. */
export const BUSY = 16;
export const START_FIRST = 32;
export const WINDING_DOWN = 64;
export const OUTPUTS_PENDING = 128;
export const PAUSED = 256;
/** A cleanup is getting its one tick, in a halt. */
export const CLEANING_UP = 512;
/** `pause()` was called within the tick. */
export const PAUSING = 1024;
/** The last tick ended in FAILURE. */
export const FAILED = 2048;

/** Whatever ticks the tree: a run loop, or the node that holds it. */
export interface Driver {
  /** Asks for a tick at once. */
  wake(): void;
  /** Asks for a tick at the usual pace. */
  tickAgain(): void;
  /** Asks for a tick at this time of the tree. Only an `action`'s request outlasts the next tick. */
  wakeAt(time: number, action?: Activation): void;
  /** Wraps a pause or a halt by the caller. `interrupt` says whether the tree has stopped, as it may in a pause too. */
  interrupting(interrupt: () => boolean, isHalt: boolean): void;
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
  /** How long debuggers have held its ticks, in all. */
  heldMs = 0;
  /** Replaces the test of `context.reached`, for tools that explore a tree. */
  isDue: ((time: number, node: NodeRecord) => boolean) | undefined = undefined;
  seed: number | undefined = undefined;
  windDownMs = 5000;
  windDowns: WindDown[] = [];
  settlers: (() => void)[] = [];
  onReport: (report: Report) => void = warn;
  observers: readonly Observer[] = [];
  /** The time that this tick's or halt's transitions carry. */
  eventTime = 0;
  interceptions: readonly Interception[] = [];
  meter: Meter | undefined = undefined;
  driver: Driver | undefined = undefined;
  /** The tree that a node of this one is ticking now. A halt stops its tick too. */
  guest: TreeState | undefined = undefined;
  /** Outputs written between ticks, by slot. */
  pendingOutputs: Map<Activation, Map<number, unknown>> | undefined = undefined;
  fault: { readonly node: NodeRecord; readonly error: NodeError } | undefined = undefined;
}

/** Thrown through the controls to end a tick. The fault, if there is one, is in the tree. */
const UNWIND = new Error("The tick was cut short by an error or a halt. A control need not catch this.");

const NO_FRAMES: undefined[] = [];

/** All that one tree holds. The engine's functions take it as their first argument. */
export class TreeState extends Store {
  mode = 0;
  /** The index of the node whose callback is running, or -1. */
  current = -1;
  /** The node whose answer is on its way up the tree: see verdict.ts. */
  verdict = -1;
  ticks = 0;
  /** A word for each node, then the stamps of preemption.ts. */
  readonly words: number[];
  readonly frames: (BaseContext | undefined)[];
  readonly env: unknown;
  readonly root: NodeRecord;
  /** The context of all instant nodes that need no frame. */
  context!: BaseContext;
  readonly blueprint: Blueprint<never>;
  reason: string | undefined = undefined;
  /** Why nodes are being halted: see transition.ts. */
  haltCode = -1;
  lazyServices: Services | undefined = undefined;

  constructor(blueprint: Blueprint<never>, env: unknown) {
    super(blueprint.layout);
    this.words = blueprint.blankWords.slice();
    this.frames = blueprint.blankFrames.length === 0 ? NO_FRAMES : blueprint.blankFrames.slice();
    this.env = env;
    this.root = blueprint.records[0];
    this.blueprint = blueprint;
  }

  get services(): Services {
    this.lazyServices ??= new Services();
    return this.lazyServices;
  }

  now(): number {
    const services = this.lazyServices;
    if (services === undefined) return systemClock.now();
    return services.frozenAt ?? services.clock.now() - services.timeOffset;
  }

  /** Lets the tree's time run on from `time`. */
  setTime(time: number): void {
    const { services } = this;
    services.frozenAt = undefined;
    services.timeOffset = services.clock.now() - time;
  }

  wake(): void {
    this.lazyServices?.driver?.wake();
  }

  report(report: Report): void {
    try {
      this.services.onReport(report);
    } catch (error) {
      warn({ ...report, message: `${report.message} (onReport threw: ${messageOf(error)})` });
    }
  }

  /** Records what `node` threw, and ends the tick. The first fault is the one that the caller gets. */
  blame(node: NodeRecord, thrown: unknown): void {
    this.mode |= STOPPING;
    if (thrown === UNWIND) return;
    const isOurs = thrown instanceof LogicError && thrown.path === node.path;
    const error = isOurs ? thrown : new NodeError(node, `threw: ${messageOf(thrown)}`, { cause: thrown });
    const { services } = this;
    if (services.fault === undefined) services.fault = { node, error };
    else services.fault.error.suppressed.push(error);
  }

  /** As `blame`, for the node whose callback was running. Returns what to throw on. */
  catchThrow(thrown: unknown): Error {
    const node = this.blueprint.records[Math.max(this.current, 0)];
    this.blame(node, thrown);
    // An instant node that threw may never have been marked RUNNING, so no halt would reach its cleanups.
    if ((this.mode & NOTED) !== 0) this.releaseInstant(node);
    return UNWIND;
  }

  /** Runs what an instant node deferred, and clears its context for the next call. Returns its reason to fail. */
  releaseInstant(node: NodeRecord): string | undefined {
    const context = node.frameSlot < 0 ? this.context : (this.frames[node.frameSlot] as BaseContext);
    const { reason } = context;
    context.release(node);
    context.reason = undefined;
    this.mode &= ~NOTED;
    return reason;
  }

  /** Runs a callback of `node` whose throw must not keep the next one from running. */
  attempt<A, B>(node: NodeRecord, callback: (first: A, second: B) => unknown, first: A, second: B): unknown {
    try {
      this.current = node.index;
      return callback(first, second);
    } catch (thrown) {
      return this.blame(node, thrown);
    }
  }

  stopIfAsked(): void {
    if ((this.mode & STOPPING) !== 0) throw UNWIND;
  }
}
