import { condition, log, workflowInfo } from "@temporalio/workflow";
import { type Snapshot, type Status, type Tree, unsavedWork } from "../index.ts";
import { Handover, type Pace } from "./handover.ts";
import type { Inbox } from "./inbox.ts";
import type { OpenKeys } from "./open-keys.ts";
import { bytesOf, MOST_BYTES } from "./protocol.ts";
import { Steps, withSteps } from "./steps.ts";
import { WorkflowClock } from "./workflow-clock.ts";

/** How a tree's time in one run of its workflow ended. */
export type Outcome = { readonly status: Status } | { readonly error: unknown } | { readonly snapshot: Snapshot };

/** Resolves once all promises have settled that can without news from the server. */
function rest(): Promise<void> {
  let asked = 0;
  return condition(() => asked++ > 0);
}

/** Drives a tree through one run of its workflow. All that reaches the server, it sends when the tree has come to rest. */
export class Mission {
  readonly clock: WorkflowClock;
  readonly steps: Steps;
  private readonly handover: Handover;
  private readonly inbox: Inbox;
  private hasNews = false;
  private isCancelled = false;
  private isHalted = false;
  private outcome: Outcome | undefined;
  /** What ended the run in spite of the tree. */
  private fault: { readonly error: unknown } | undefined;
  /** The history's length at the last workflow task. */
  private task = 0;
  /** No snapshot is tried until the history is longer than this. */
  private waitsUntil = 0;
  /** An activity has ended since the last tick. A snapshot would not hold its result. */
  private hasUntakenResult = false;

  constructor(inbox: Inbox, runId: string, { periodMs, limits }: Pace, openKeys: OpenKeys) {
    const onNews = (): void => {
      this.hasNews = true;
    };
    this.inbox = Object.assign(inbox, { onArrival: onNews });
    this.clock = new WorkflowClock(periodMs, onNews);
    this.handover = new Handover(limits, inbox);
    this.steps = new Steps(runId, openKeys, (tookMs, wasOldest) => {
      if (wasOldest) this.handover.noteEnd(this.clock.now(), tookMs);
      this.hasUntakenResult = true;
      this.clock.refill();
      onNews();
    });
  }

  cancel(): void {
    this.isCancelled = this.hasNews = true;
  }

  /** `extraBytes` go to the next run beside the snapshot. */
  async run(tree: Tree, extraBytes: () => number): Promise<Outcome> {
    const { clock, steps, inbox, handover } = this;
    steps.tree = tree;
    steps.openKeys.review(tree.blueprint.nodes);
    tree.observe(steps.openKeys.observe);
    inbox.write(tree);
    const end = (outcome: Outcome): void => {
      this.outcome = this.fault ?? outcome;
      this.hasNews = true;
    };
    withSteps(steps, () => tree.run({ periodMs: Infinity })).then(
      (status) => end({ status }),
      (error) => end({ error }),
    );
    // A run that continued as new at once would never get further.
    this.waitsUntil = workflowInfo().historyLength;
    for (;;) {
      await rest();
      const { historyLength } = workflowInfo();
      if (historyLength !== this.task) clock.refill();
      this.task = historyLength;
      const mayContinue = !this.isCancelled && historyLength > this.waitsUntil && tree.status() === "RUNNING";
      const isUrgent = mayContinue && handover.isUrgent;
      const isQuiet = !steps.areInFlight && !this.hasUntakenResult && inbox.isIdle;
      if (mayContinue && isQuiet && (isUrgent || (handover.isDue && unsavedWork(tree).length === 0))) {
        const snapshot = this.snapshotOf(tree, isUrgent, extraBytes());
        if (snapshot !== undefined) return { snapshot };
        continue;
      }

      if (!mayContinue || !steps.areInFlight || !inbox.isIdle) handover.release();
      const holdsUntil = handover.holdsUntil(clock.now(), clock.dueAt);
      if (holdsUntil === undefined && withSteps(steps, () => this.advance(tree))) continue;
      if (this.outcome !== undefined) return this.outcome;

      const recallsUntil =
        isUrgent && steps.areInFlight ? handover.recallsUntil(clock.now(), steps.areRepeatable) : undefined;
      if (recallsUntil === undefined) steps.send();
      else steps.recall();
      clock.setTimers(Math.min(holdsUntil ?? Infinity, recallsUntil ?? holdsUntil ?? clock.nextTurnAt));
      this.hasNews = false;
      await condition(() => this.hasNews);
    }
  }

  /** Does the next thing that needs no server. Says whether there was one. */
  private advance(tree: Tree): boolean {
    const { clock, inbox, hasUntakenResult } = this;
    this.hasUntakenResult = false;
    // It goes before the results that came with it, or the outcome would depend on how busy the worker is.
    if (!this.isHalted && (this.isCancelled || this.fault !== undefined)) this.halt(tree);
    else if (clock.turn() || hasUntakenResult || inbox.confirm()) return true;
    else if (inbox.isIdle) return false;
    else {
      inbox.write(tree);
      tree.wake();
    }
    clock.refill();
    return true;
  }

  private halt(tree: Tree): void {
    this.isHalted = this.steps.areAllLate = true;
    try {
      tree.halt();
    } catch (error) {
      log.warn((error as Error).message);
    }
    this.steps.areAllLate = false;
  }

  /** If there can be none, the tree runs on, since its values may change. In the end it is halted, so that it cleans up. */
  private snapshotOf(tree: Tree, isUrgent: boolean, extraBytes: number): Snapshot | undefined {
    try {
      const snapshot = tree.snapshot();
      const bytes = bytesOf(snapshot) + extraBytes;
      if (bytes <= MOST_BYTES) return snapshot;
      throw new RangeError(
        `Its tree and entries take ${bytes} bytes, and Temporal passes on ${MOST_BYTES}. Keep large values elsewhere.`,
      );
    } catch (cause) {
      const error = new Error(`The workflow cannot continue as new. ${(cause as Error).message}`, { cause });
      if (isUrgent) this.fault = { error: Object.assign(error, { name: "SnapshotError" }) };
      else log.warn(error.message);
      this.waitsUntil = isUrgent ? Infinity : this.task * 1.05;
      return undefined;
    }
  }
}
