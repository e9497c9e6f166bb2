import type { Inputs, Outputs, Ports } from "../blackboard/ports.ts";
import type { Status, TickResult } from "../model/status.ts";
import type { HaltCause, TreeNode } from "./tree-node.ts";

/** What a node may know of its whole tree. */
export interface TreeView {
  readonly blueprint: { readonly id: string; readonly nodes: readonly TreeNode[] };
  readonly env: unknown;
  readonly ticks: number;
  /** Asks the run loop for a tick at once. Unlike a context, a tree may be kept. */
  wake(): void;
  /** A node's inputs as they stand now. One that has no value is `undefined`. */
  inputsOf(node: TreeNode): Record<string, unknown>;
  status(node: TreeNode): Status;
}

/** What every callback of a node is given. Its functions may be destructured. */
export interface Context<P extends Ports = Ports, State = unknown, Memory = unknown> {
  readonly inputs: Inputs<P>;
  readonly outputs: Outputs<P>;
  /** Fresh at each start. */
  readonly state: State;
  /** Outlasts activations, until `tree.reset()`. */
  readonly memory: Memory;
  readonly name: string;
  readonly path: string;
  readonly tree: TreeView;
  /** A number that grows whenever the entry behind this port is written. */
  readonly versionOf: (port: string) => number;
  /** The tree's time in milliseconds: its clock's, less the time that it was paused. */
  readonly now: number;
  /** Registers a cleanup. Cleanups run once, last first, however the node ends; a promise from one is a wind-down. */
  readonly defer: (cleanup: () => unknown) => void;
  /** Gives FAILURE a reason: `return fail("no path")`. */
  readonly fail: (reason: string) => "FAILURE";
  /** Asks the run loop for a tick at once. */
  readonly wake: () => void;
  /** Asks the run loop for another tick at its own pace: in the next period or, where there is none, at once. */
  readonly tickAgain: () => void;
  /**
   * Asks the run loop for a tick at this time of the tree. A long-running action's request stands until it makes
   * another or ends; any other node's lasts until the next tick.
   */
  readonly wakeAt: (time: number) => void;
  /** Whether the tree's time has reached `time`. If not, it calls `wakeAt(time)`. */
  readonly reached: (time: number) => boolean;
  /** A number from 0 up to 1, from the tree's seedable source. */
  readonly random: () => number;
  /** Tells the tree's `onReport` of trouble that changes no result. */
  readonly report: (message: string) => void;
  /** Why the node is being halted; set within `onHalted` and what `defer` runs after it. */
  readonly haltCause: HaltCause | undefined;
}

/** The context of a long-running action. It belongs to one activation and may be kept. */
export interface ActionContext<P extends Ports = Ports, State = unknown, Memory = unknown>
  extends Context<P, State, Memory> {
  /** Aborts when this activation is halted. */
  readonly signal: AbortSignal;
}

/** How an action's work ended between ticks. The next tick that reaches the action takes it. */
export type Settlement = { readonly answer: unknown } | { readonly error: unknown };

/** The context of a long-running action, as the kinds of action that are built on it see it. */
export interface WorkContext extends ActionContext {
  readonly node: TreeNode;
  readonly ended: boolean;
  readonly reason: string | undefined;
  readonly settlement: Settlement | undefined;
  readonly hasSignal: boolean;
  /** What the action's kind keeps: its promise, its generator, its tree. */
  work: unknown;
  /** Keeps the end of the work for the next tick, unless this activation is over. */
  settle(settlement: Settlement): void;
  /** If `leftover` is a promise, later actions wait for it. */
  windDown(leftover: unknown): void;
}

/** The context of a control or a decorator. */
export interface ParentContext<P extends Ports = Ports, State = unknown, Memory = unknown>
  extends Context<P, State, Memory> {
  readonly children: Children;
  /** Whether this activation followed a result with no reset between, as under a PipelineSequence. */
  readonly repeated: boolean;
}

/** How a child is ticked. */
export interface TickOptions {
  /** The siblings to halt just before a long-running action starts in this child: all later ones, or these. */
  readonly displaces?: "later" | readonly number[];
  /** The child is a cleanup: it waits for wind-downs however long they take, and a `halt()` within it does not cut it. */
  readonly cleanup?: boolean;
}

/** A parent's children, by index. A decorator's only child is the default. */
export interface Children {
  readonly length: number;
  tick(index?: number, options?: TickOptions): TickResult;
  /** RUNNING, the last result if the child was not reset since, or IDLE. */
  status(index?: number): Status;
  /** Halts the child if it is RUNNING, and makes it IDLE. `cause` is what observers are told. */
  reset(index?: number, cause?: "timeout"): void;
  /** Ends a child whose time is up. Gives its result if work that had ended before `deadline` makes one, or halts it. */
  expire(index: number, deadline: number): TickResult | undefined;
}
