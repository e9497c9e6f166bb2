import { type Blueprint, createTree, type Report, type Status, type Tree } from "../../index.ts";
import type { Ros } from "../ros.ts";
import { failureOf, guarded, report, type ServedGoal, type Verdict } from "./served-goal.ts";

const FEEDBACK_MS = 100;

const prepared = new WeakMap<Ros, WeakSet<object>>();

/** Once for each blueprint, since each time it would wait again for a topic that is silent. */
export async function prepareOnce(ros: Ros, tree: Tree): Promise<void> {
  const blueprints = prepared.get(ros) ?? new WeakSet();
  prepared.set(ros, blueprints);
  if (blueprints.has(tree.blueprint)) return;
  await ros.prepare(tree);
  if (ros.fault === undefined) blueprints.add(tree.blueprint);
}

/** One tree, from its making to the end of its wind-down, and the goal that it works on now. */
export class Job {
  readonly tree: Tree;
  goal: ServedGoal;
  private readonly ros: Ros;
  private stopping: Verdict | undefined;
  private skipPreparing: (() => void) | undefined;

  /** Throws if the program has no tree for the goal. */
  constructor(ros: Ros, goal: ServedGoal) {
    const { action, request } = goal;
    const { blueprint, env = { ros }, clock = ros.session.clock, ...options } = action.tree(request);
    const onReport = (trouble: Report): void => report(action, trouble);
    this.ros = ros;
    this.goal = goal;
    this.tree = createTree(blueprint as Blueprint, { ...options, env, clock, onReport });
  }

  /** Whether the tree will be ticked again, so that a new goal could go into it. */
  get isOn(): boolean {
    return this.stopping === undefined && (this.tree.ticks === 0 || this.tree.status() === "RUNNING");
  }

  stop(why: Verdict): void {
    this.stopping ??= why;
    this.skipPreparing?.();
    try {
      this.tree.halt();
    } catch (error) {
      this.stopping = failureOf(error);
    }
  }

  /** Resolves once the tree has wound down. It never rejects. */
  async run(): Promise<Verdict> {
    const { tree } = this;
    const { action, request } = this.goal;
    const release = guarded(action, "onTree", () => action.onTree?.(tree, request));
    const verdict = await this.tickToEnd().then((status) => this.verdictOn(status), failureOf);
    if (typeof release === "function") guarded(action, "onTree", () => release());
    return { ...verdict, tree };
  }

  private async tickToEnd(): Promise<Status> {
    await new Promise<void>((resolve, reject) => {
      this.skipPreparing = resolve;
      if (this.stopping === undefined) prepareOnce(this.ros, this.tree).then(resolve, reject);
      else resolve();
    });
    if (this.stopping !== undefined) return "IDLE";
    const run = this.tree.run({ periodMs: this.goal.action.periodMs });
    return run.finally(this.startFeedback());
  }

  private startFeedback(): () => void {
    const { action } = this.goal;
    const { feedback, feedbackMs = FEEDBACK_MS } = action;
    let cancel: (() => void) | undefined;
    const send = (): void => {
      if (feedback === undefined || !this.isOn) return;
      const { request, sender } = this.goal;
      // After a throw there is no next time, which would only throw again.
      guarded(action, "feedback", () => {
        const message = feedback(this.tree, request);
        if (message !== undefined) sender.feedback(message);
        cancel = this.ros.session.clock.schedule(send, feedbackMs);
      });
    };
    send();
    return () => cancel?.();
  }

  private verdictOn(status: Status): Verdict {
    if (status === "IDLE" && this.tree.overdue !== undefined) {
      return { kind: "failed", reason: `the tree was halted, but its stop is not confirmed: ${this.tree.overdue}` };
    }
    if (status === "IDLE") return this.stopping ?? { kind: "halted", reason: "the tree was halted" };
    if (status === "SUCCESS") return { kind: "succeeded", reason: "" };
    const failure = this.tree.lastFailure;
    if (failure === undefined) return { kind: "failed", reason: "the tree was skipped" };
    return { kind: "failed", reason: `${failure.path} failed${failure.reason ? `: ${failure.reason}` : ""}` };
  }
}
