// A breakpoint holds a tick where it stands, by blocking the thread, as BehaviorTree.CPP does. Holding between ticks
// would be simpler, but could neither stop before a node acts nor supply its result, and Groot2 asks for both.
//
// So whatever must answer during a hold keeps its sockets in a worker thread, and gives the debugger a `wait` that
// serves that thread's messages: see `SocketThread` in src/node/workers/socket-thread.ts, which also lets Ctrl-C through.
// The owner calls `release` when its last client has gone.

import type { Swap, TreeNode } from "../define/tree-node.ts";
import { Probe } from "../engine/probe.ts";
import type { Result, TickResult } from "../model/status.ts";
import type { Tree } from "../run/tree.ts";
import { acrossSwaps } from "./across-swaps.ts";

/** Before a node is ticked, or after it has answered. */
export type Position = "before" | "after";

/** A place to stop at. A node has at most one at each position. */
export interface Breakpoint {
  readonly uid: number;
  readonly position: Position;
  /** Stops in every tick of the node. Otherwise only before it starts, or after it has ended. */
  readonly everyTick?: boolean;
  /** It is cleared once it has been reached. */
  readonly once?: boolean;
  /** Gives the node this result, and does not stop unless `stops` says so. */
  readonly force?: Result;
  /** With `force`: stops first, and gives that result unless it is resumed with another. */
  readonly stops?: boolean;
}

export const stopsAt = ({ force, stops }: Breakpoint): boolean => force === undefined || stops === true;

/** Where a tick stands still. */
export interface Hold {
  readonly uid: number;
  readonly position: Position;
  /** After a node: what it answered, if that is known. */
  readonly status?: TickResult;
}

/** What a viewer can do to a tree, be it in this process or behind a Groot2 publisher. */
export interface DebugControls {
  readonly breakpoints: readonly Breakpoint[];
  readonly held: Hold | undefined;
  setBreakpoint(breakpoint: Breakpoint): void;
  clearBreakpoint(uid: number, position: Position): void;
  /** Goes on to the next breakpoint. A `result` replaces that of the node that is held. */
  resume(result?: Result): void;
  /** Goes on, and stops before the next node or the next tick. It stops a tree that is not held, too. */
  step(until?: "node" | "tick", result?: Result): void;
  /** Clears every breakpoint and lets the tree go. */
  release(): void;
}

/** What a {@link Debugger} needs of its owner. */
export interface DebuggerOptions {
  /** Blocks and serves requests until `isOver()`. Returning sooner lets the tick go on. */
  readonly wait: (isOver: () => boolean) => void;
  /** The reason that a forced FAILURE is given. */
  readonly reason?: string;
  /** `held` has changed. */
  readonly onHold?: (hold: Hold | undefined) => void;
}

/** Where the step that is under way, if any, is to stop. */
export type Stepping = "node" | "tick" | undefined;

export function endsStep(stepping: Stepping, uid: number, position: Position): boolean {
  return position === "before" && (stepping === "node" || (stepping === "tick" && uid === 1));
}

/** Breakpoints on one tree. They change no result unless told to, and cost nothing while there is none. */
export class Debugger implements DebugControls {
  held: Hold | undefined;
  /** It was last told to step, and not to run on. */
  isPaused = false;
  private readonly tree: Tree;
  private readonly options: DebuggerOptions;
  private readonly points = { before: new Map<number, Breakpoint>(), after: new Map<number, Breakpoint>() };
  private stepping: Stepping;
  private given: Result | undefined;
  private stopIntercepting: (() => void) | undefined;

  constructor(tree: Tree, options: DebuggerOptions) {
    this.tree = tree;
    this.options = options;
  }

  get breakpoints(): Breakpoint[] {
    return [...this.points.before.values(), ...this.points.after.values()];
  }

  setBreakpoint(breakpoint: Breakpoint): void {
    checkBreakpoint(breakpoint, this.tree.blueprint.nodes.length);
    this.points[breakpoint.position].set(breakpoint.uid, breakpoint);
    this.updateHooks();
  }

  clearBreakpoint(uid: number, position: Position): void {
    checkPosition(position);
    this.points[position].delete(uid);
    this.updateHooks();
  }

  resume(result?: Result): void {
    this.goOn(undefined, result);
  }

  step(until: "node" | "tick" = "node", result?: Result): void {
    this.goOn(until, result);
  }

  release(): void {
    this.points.before.clear();
    this.points.after.clear();
    this.resume();
  }

  private goOn(stepping: Stepping, result: Result | undefined): void {
    checkResult(result);
    this.stepping = stepping;
    this.isPaused = stepping !== undefined;
    if (this.held !== undefined) this.given = result;
    this.held = undefined;
    this.updateHooks();
  }

  private updateHooks(): void {
    if (this.stepping !== undefined || this.points.before.size + this.points.after.size > 0) {
      this.stopIntercepting ??= this.hook();
    } else {
      this.stopIntercepting?.();
      this.stopIntercepting = undefined;
    }
  }

  private hook(): () => void {
    const stopMoving = acrossSwaps(this.tree, () => (swap) => swap && this.move(swap));
    const stop = this.tree.intercept(() => true, {
      before: (node) => this.reach(node, "before", undefined),
      after: (node, status) => this.reach(node, "after", status),
      reason: this.options.reason,
    });
    return () => {
      stop();
      stopMoving();
    };
  }

  /** Breakpoints stay with their nodes. */
  private move({ oldNodes, partnerOf }: Swap): void {
    const { breakpoints, points } = this;
    points.before.clear();
    points.after.clear();
    for (const point of breakpoints) {
      const uid = partnerOf(oldNodes[point.uid - 1])?.uid;
      if (uid !== undefined) points[point.position].set(uid, { ...point, uid });
    }
  }

  private reach(node: TreeNode, position: Position, status: TickResult | undefined): Result | undefined {
    const { uid } = node;
    // A cleanup that a swap has left in the former tree has no `uid` here.
    if (this.tree.blueprint.nodes[uid - 1] !== node) return undefined;
    const point = this.points[position].get(uid);
    const isReached =
      point !== undefined &&
      (point.everyTick || point.force !== undefined || (status ?? this.tree.status(node)) !== "RUNNING");
    if (isReached && point.once) this.clearBreakpoint(uid, position);
    const forced = isReached ? point.force : undefined;
    const stops = endsStep(this.stepping, uid, position) || (isReached && stopsAt(point));
    return (stops ? this.hold({ uid, position, status }) : undefined) ?? forced;
  }

  private hold(hold: Hold): Result | undefined {
    const { wait, onHold } = this.options;
    this.stepping = this.given = undefined;
    this.held = hold;
    new Probe(this.tree).hold(() => {
      onHold?.(hold);
      if (this.held !== undefined) wait(() => this.held === undefined);
      this.held = undefined;
      this.updateHooks();
      onHold?.(undefined);
    });
    return this.given;
  }
}

// Arguments come from clients, and a wrong one must fail at the call and not in the tick.

function checkPosition(position: Position): void {
  if (position === "before" || position === "after") return;
  throw new TypeError(`A breakpoint's position is "before" or "after", not "${position}".`);
}

export function checkBreakpoint({ uid, position, force }: Breakpoint, nodeCount: number): void {
  if (!Number.isInteger(uid) || uid < 1 || uid > nodeCount) throw new RangeError(`The tree has no node ${uid}.`);
  checkPosition(position);
  checkResult(force);
}

export function checkResult(result: Result | undefined): void {
  if (result === undefined || result === "SUCCESS" || result === "FAILURE" || result === "SKIPPED") return;
  throw new TypeError(`A forced result is SUCCESS, FAILURE or SKIPPED, not "${result}".`);
}
