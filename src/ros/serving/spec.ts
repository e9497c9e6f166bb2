import type { Blueprint, Report, Tree, TreeOptions } from "../../index.ts";
import type { Message } from "../transport.ts";

/** The tree for one goal: a blueprint, and what `createTree` takes. `env` is `{ ros }` unless given. */
export interface GoalTree extends Omit<TreeOptions, "onReport"> {
  readonly blueprint: Blueprint<never>;
  readonly env?: unknown;
}

/** How a goal ended. The client sees the last four as aborted, or a rejection as such where the transport can. */
export interface GoalEnding<Goal = Message> {
  readonly kind: "succeeded" | "canceled" | "failed" | "preempted" | "halted" | "rejected";
  readonly goal: Goal;
  /** Empty for a goal that succeeded. */
  readonly reason: string;
  /** The tree that worked on it, if one did. */
  readonly tree?: Tree;
  /** What a callback or a node threw. */
  readonly error?: unknown;
}

/** What `serveAction` takes. */
export interface ServedAction<Goal = Message> {
  readonly name: string;
  /** The interface, such as `my_msgs/action/Fetch`. */
  readonly type: string;
  /** Why a goal is rejected, if it is. */
  readonly reject?: (goal: Goal) => string | undefined;
  /** Gives the tree for a goal. If it throws, the goal fails, and a tree that is running goes on. */
  readonly tree: (goal: Goal) => GoalTree;
  /**
   * May take a new goal into the running tree, and then returns `true`. Otherwise that tree is halted, and the goal
   * gets its own. If it throws, the new goal fails and the old one goes on.
   */
  readonly update?: (tree: Tree, goal: Goal) => boolean;
  /** Makes the feedback, if there is any: after the first tick, and then every `feedbackMs`. */
  readonly feedback?: (tree: Tree, goal: Goal) => object | undefined;
  /** Makes the result, however the goal ended. Without it the result is empty. */
  readonly result?: (ending: GoalEnding<Goal>) => object;
  /** Gets each tree before its first tick. A function that it returns is called once the tree has wound down. */
  readonly onTree?: (tree: Tree, goal: Goal) => unknown;
  /** Hears of each goal's end. */
  readonly onEnd?: (ending: GoalEnding<Goal>) => void;
  /** Hears the trees' reports, and of a callback that threw, in place of `console.warn`. */
  readonly onReport?: (report: Report) => void;
  /** The time between ticks; 10 unless given. */
  readonly periodMs?: number;
  /** 100 unless given. */
  readonly feedbackMs?: number;
}
