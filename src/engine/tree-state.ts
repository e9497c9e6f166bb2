import type { Layout } from "../blackboard/scope.ts";
import { Store } from "../blackboard/store.ts";
import type { TreeView } from "../define/context.ts";
import type { Callback } from "../define/definition.ts";
import { LogicError, NodeError } from "../define/errors.ts";
import { type Report, warn } from "../define/report.ts";
import { messageOf } from "../model/text.ts";
import type { Activation } from "./activation.ts";
import type { BaseContext } from "./base-context.ts";
import type { Frame } from "./frame.ts";
import type { Journal } from "./journal.ts";
import type { NodeRecord } from "./node-record.ts";
import { Services } from "./services.ts";
import type { Tape } from "./tape/cues.ts";

// The bits of `mode`.
/** Interceptors or a meter see each node's tick. */
export const PROBED = 1;
/** An error or `halt()` ends this tick as soon as the present callback returns. */
export const STOPPING = 2;
/** The present instant node has called `fail` or `defer`. */
export const NOTED = 4;
/** A parent that a tick may pass by waits for a time. */
export const HAS_DEADLINES = 8;
/** A tick or a halt is under way. */
export const BUSY = 16;
export const START_FIRST = 32;
export const WINDING_DOWN = 64;
export const OUTPUTS_PENDING = 128;
export const PAUSED = 256;
/** A child is getting its one tick, in a halt. */
export const LAST_TICK = 512;
/** `pause()` was called within the tick. */
export const PAUSING = 1024;
/** The last tick ended in FAILURE. */
export const FAILED = 2048;
/** A node has read the clock in this tick. */
export const TIMED = 4096;
/** The tree is the work of another tree's action. */
export const HOSTED = 8192;
/** Such a time has come, or may have. */
export const DUE = 16_384;
export const JOURNALED = 32_768;
/** A reader of the journal is prompt. */
export const PROMPT = 65_536;
/** Some node is held: see hold.ts. */
export const HOLDING = 1 << 17;
/** Results still go up the tree, but each node that is due for a tick is held instead. */
export const FROZEN = 1 << 18;
/** A cleanup is being ticked. */
export const IN_CLEANUP = 1 << 19;
/** `halt()` was called within that. */
export const HALT_ASKED = 1 << 20;
export const OWES_CLEANUPS = 1 << 21;
/** The nodes that are being halted have no settled work left. */
export const SIFTED = 1 << 22;
/** The halt that is under way stops cleanups too. */
export const RESETTING = 1 << 23;
/** A tool lets no tick through. Unlike a pause, that halts nothing, and the program cannot end it. */
export const STILL = 1 << 24;
/** There is more to do before each node's tick. */
export const ASKING = PROBED | HOLDING | FROZEN;
/** An action may have a wind-down to wait for. */
export const MAY_WAIT = WINDING_DOWN | HOSTED;
/** A tick passes no node by. */
export const WALKING = PROBED | DUE | LAST_TICK;

/** What the trees of one blueprint share. */
export interface Program {
  readonly id: string;
  readonly records: readonly NodeRecord[];
  readonly layout: Layout;
  /** The nodes whose memory a halt of the tree clears. */
  readonly forgetful: readonly NodeRecord[];
  /** What a new tree copies. */
  readonly blankWords: readonly number[];
  readonly blankFrames: readonly undefined[];
  /** These are reached through here, since the modules that have them import those that call them. */
  finishSettled(tree: TreeState, node: NodeRecord, deadline: number, haltCode: number): void;
  makeFrame(tree: TreeState, node: NodeRecord): Frame;
}

/** Thrown through the controls to end a tick. The fault, if there is one, is in the tree. */
export const UNWIND = new Error("The tick was cut short by an error or a halt. A control need not catch this.");

/** The `ending` of a tree that is new, or has been reset. */
export const NOT_BEGUN = 5;

const NO_FRAMES: undefined[] = [];

/** The tree whose nodes are being ticked, for the contexts that all trees of a blueprint share. */
export const ticking: { tree: TreeState | undefined } = { tree: undefined };

/** All that one tree holds. The engine's functions take it as their first argument. */
export class TreeState extends Store {
  mode = 0;
  /** The index of the node whose callback is running, or -1. */
  current = -1;
  /** The node whose answer is on its way up the tree: see verdict.ts. */
  verdict = -1;
  ticks = 0;
  /** How its run stands: see ending.ts. */
  ending = NOT_BEGUN;
  /** A word for each node, then the stamps of preemption.ts. */
  readonly words: number[];
  readonly frames: (BaseContext | undefined)[];
  journal: Journal | undefined = undefined;
  readonly env: unknown;
  readonly root: NodeRecord;
  readonly records: readonly NodeRecord[];
  /** The tree as its nodes see it. */
  view!: TreeView;
  readonly program: Program;
  reason: string | undefined = undefined;
  /** Why the node whose callback is running is being halted: see halt-cause.ts. */
  haltCode = -1;
  lazyServices: Services | undefined = undefined;

  constructor(program: Program, env: unknown) {
    super(program.layout);
    this.words = program.blankWords.slice();
    this.frames = program.blankFrames.length === 0 ? NO_FRAMES : program.blankFrames.slice();
    this.env = env;
    this.root = program.records[0];
    this.records = program.records;
    this.program = program;
  }

  get services(): Services {
    this.lazyServices ??= new Services();
    return this.lazyServices;
  }

  get tape(): Tape | undefined {
    return this.journal?.tape;
  }

  /** Of a tree that is HOSTED. */
  get host(): Activation {
    return this.services.host as Activation;
  }

  now(clockTime?: number): number {
    const { services } = this;
    return services.frozenAt ?? (clockTime ?? services.clock.now()) - services.timeOffset;
  }

  /** The time for a node. Unless it must be `fresh`, a reading that a node has made in this tick will do. */
  readTime(fresh: boolean, clockTime?: number): number {
    const { services, mode } = this;
    if (fresh || (mode & TIMED) === 0) services.seenTime = this.now(clockTime);
    if ((mode & BUSY) !== 0) this.mode |= TIMED;
    return services.seenTime;
  }

  /** Lets the tree's time run on from `time`. */
  setTime(time: number): void {
    const { services } = this;
    services.frozenAt = undefined;
    services.timeOffset = services.clock.now() - time;
  }

  /** Whether the time has come that `node`, or else the engine, waits for. */
  hasReached(time: number, node?: NodeRecord, clockTime?: number): boolean {
    const seen = this.readTime(false, clockTime);
    return (this.tape?.seen(node, seen, time) ?? seen) >= time;
  }

  /** Calls a callback of the present node. */
  call(callback: Callback, context?: BaseContext): unknown {
    return (this.mode & PROMPT) === 0 ? callback(context, this.env) : this.journal?.call(callback, context);
  }

  /** As `attempt`, for a callback that `node` has given. */
  attemptCall(node: NodeRecord, callback: Callback, context?: BaseContext): unknown {
    return this.attempt(node, this.call.bind(this), callback, context);
  }

  tickAgain(): void {
    this.lazyServices?.driver?.tickAgain();
  }

  writeFromOutside(slot: number, value: unknown): void {
    this.write(slot, value);
    if ((this.mode & BUSY) === 0) this.tickAgain();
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
    this.journal?.error(node, error);
    if (services.fault === undefined) services.fault = { node, error };
    else services.fault.error.suppressed.push(error);
  }

  /** As `blame`, for the node whose callback was running. Returns what to throw on. */
  catchThrow(thrown: unknown): Error {
    const node = this.records[Math.max(this.current, 0)];
    this.blame(node, thrown);
    // An instant node that threw may never have been marked RUNNING, so no halt would reach its cleanups.
    if ((this.mode & NOTED) !== 0) this.releaseInstant(node);
    return UNWIND;
  }

  /** Runs what an instant node deferred, and clears its context for the next call. Returns its reason to fail. */
  releaseInstant(node: NodeRecord): string | undefined {
    const context = node.context ?? (this.frames[node.frameSlot] as BaseContext);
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
