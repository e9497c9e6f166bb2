import type { Tree } from "../../index.ts";
import { messageOf } from "../../model/text.ts";
import { checkRosSpec } from "../node-parts.ts";
import type { Ros } from "../ros.ts";
import type { Message } from "../transport.ts";
import { Job } from "./job.ts";
import { Offers } from "./offers.ts";
import { CANCELED, conclude, failureOf, PREEMPTED, ServedGoal, type Verdict } from "./served-goal.ts";
import type { GoalSender } from "./serving.ts";
import type { ServedAction } from "./spec.ts";

const CALLBACKS = ["reject", "tree", "update", "feedback", "result", "onTree", "onEnd", "onReport"];
const CLOSED = "the server was closed";

function check(action: ServedAction): void {
  const id = `the action ${action?.name}`;
  checkRosSpec(id, action, "action", CALLBACKS);
  if (action.tree === undefined) throw new TypeError(`Give ${id} a tree, as in tree: (goal) => ({ blueprint }).`);
  for (const option of ["periodMs", "feedbackMs"] as const) {
    if ((action[option] ?? 1) > 0) continue;
    throw new RangeError(`The ${option} of ${id} is a number of milliseconds above 0, not ${action[option]}.`);
  }
}

/** Serves actions by running one tree at a time. */
export class TreeServer {
  private readonly ros: Ros;
  private readonly offers: Offers;
  private readonly stopListening: () => void;
  /** The job whose tree runs or winds down, and the one that waits for that. */
  private job: Job | undefined;
  private next: Job | undefined;
  private working: Promise<void> | undefined;
  /** The last tree, if it left work that it could not stop. */
  private leftover: Tree | undefined;
  private closing: Promise<void> | undefined;

  /** @internal */
  constructor(ros: Ros, actions: readonly ServedAction[]) {
    actions.forEach(check);
    this.ros = ros;
    this.offers = new Offers(ros);
    try {
      for (const action of actions) this.offer(action);
    } catch (error) {
      this.offers.withdraw();
      throw error;
    }
    this.stopListening = ros.listen(() => ros.fault !== undefined && this.halt(ros.fault));
    ros.servers.add(this);
  }

  /** The goal that is being worked on or is about to be, with the name of its action. */
  get active(): { readonly name: string; readonly goal: Message; readonly tree: Tree } | undefined {
    const job = this.newest;
    return job && { name: job.goal.action.name, goal: job.goal.request, tree: job.tree };
  }

  /** Halts the running tree, and aborts its goal. Resolves once the tree has wound down. Later goals are served. */
  async halt(reason = "the server halted the tree"): Promise<void> {
    this.stopAll({ kind: "halted", reason });
    await this.working;
  }

  /** Gives up on what the last tree could not stop, as `tree.reset()` does, so that goals are served again. */
  reset(): void {
    this.leftover?.reset();
  }

  /** Halts, and takes the actions away. `ros.close()` does this too. */
  close(): Promise<void> {
    this.closing ??= this.halt(CLOSED).then(async () => {
      this.stopListening();
      await this.offers.withdrawAfterReplies();
      this.ros.servers.delete(this);
    });
    return this.closing;
  }

  /** `await using` closes the server. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private get hindrance(): string | undefined {
    const overdue = this.leftover?.overdue;
    return overdue && `the last tree has not stopped: ${overdue}`;
  }

  private get newest(): Job | undefined {
    return this.next ?? (this.job?.isOn ? this.job : undefined);
  }

  private offer(action: ServedAction): void {
    const reject = (goal: Message): object | undefined => {
      const reason = this.whyReject(action, goal);
      return reason === undefined ? undefined : conclude(action, { kind: "rejected", goal, reason });
    };
    const start = (request: Message, sender: GoalSender): (() => void) => {
      const goal = new ServedGoal(action, request, sender);
      this.take(goal);
      return () => this.cancel(goal);
    };
    this.offers.add(action.name, action.type, (serving, endpoint) => serving.offerAction(endpoint, { reject, start }));
  }

  private whyReject(action: ServedAction, goal: Message): string | undefined {
    if (this.closing !== undefined) return CLOSED;
    if (this.hindrance !== undefined) return this.hindrance;
    try {
      return this.ros.fault ?? (action.reject?.(goal) || undefined);
    } catch (error) {
      return messageOf(error);
    }
  }

  private take(goal: ServedGoal): void {
    const { action, request } = goal;
    const { newest } = this;
    let job: Job;
    try {
      const isTakenIn = newest?.goal.action === action && action.update?.(newest.tree, request) === true;
      job = isTakenIn ? newest : new Job(this.ros, goal);
    } catch (error) {
      goal.end(failureOf(error));
      return;
    }
    if (job === newest) {
      const old = job.goal;
      job.goal = goal;
      job.tree.wake();
      old.end(PREEMPTED);
    } else {
      this.stopAll(PREEMPTED);
      this.next = job;
      this.working ??= this.work();
    }
  }

  private cancel(goal: ServedGoal): void {
    goal.isCanceled = true;
    if (this.job?.goal === goal) this.job.stop(CANCELED);
    else if (this.next?.goal === goal) this.dropNext(CANCELED);
  }

  private stopAll(why: Verdict): void {
    this.job?.stop(why);
    this.dropNext(why);
  }

  private dropNext(why: Verdict): void {
    const { next } = this;
    this.next = undefined;
    next?.goal.end(why);
  }

  private async work(): Promise<void> {
    for (let job = this.next; job !== undefined; job = this.next) {
      this.job = job;
      this.next = undefined;
      const verdict = await job.run();
      this.job = undefined;
      job.goal.end(verdict);
      this.leftover = job.tree.overdue === undefined ? undefined : job.tree;
      if (this.hindrance !== undefined) this.dropNext({ kind: "failed", reason: this.hindrance });
    }
    this.working = undefined;
  }
}

/**
 * Serves a ROS 2 action by running a tree for each goal. A cancel halts the tree, and so does a new goal, whose own
 * tree starts once the old one has wound down. Actions that are served in one call share that: one tree runs at a time.
 */
export function serveAction<Goal = Message>(ros: Ros, ...actions: readonly ServedAction<Goal>[]): TreeServer {
  return new TreeServer(ros, actions as readonly ServedAction[]);
}
