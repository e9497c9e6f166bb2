import { condition, log, workflowInfo } from "@temporalio/workflow";
import { type Snapshot, type Status, type Tree, unsavedWork } from "../index.ts";
import { Handover, type HistoryLimits } from "./handover.ts";
import type { Inbox } from "./inbox.ts";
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
  /** No snapshot is tried again before the history has this length. */
  private retryAt = 0;

  constructor(inbox: Inbox, runId: string, periodMs: number, limits: Required<HistoryLimits>) {
    const onNews = (): void => {
      this.hasNews = true;
    };
    this.inbox = Object.assign(inbox, { onArrival: onNews });
    this.clock = new WorkflowClock(periodMs, onNews);
    this.handover = new Handover(limits);
    this.steps = new Steps(runId, (tookMs, wasOldest) => {
      if (wasOldest) this.handover.noteEnd(this.clock.now(), tookMs);
      onNews();
    });
  }

  cancel(): void {
    this.isCancelled = this.hasNews = true;
  }

  /** `extraBytes` go to the next run beside the snapshot. */
  async run(tree: Tree, extraBytes: () => number): Promise<Outcome> {
    const { clock, steps, inbox } = this;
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
    const firstTask = workflowInfo().historyLength;
    for (;;) {
      await rest();
      const { historyLength } = workflowInfo();
      if (historyLength !== this.task) clock.refill();
      this.task = historyLength;
      const mayContinue = !this.isCancelled && !this.isHalted && historyLength > Math.max(firstTask, this.retryAt);
      const isOn = mayContinue && tree.status() === "RUNNING";
      if (!isOn || !steps.areInFlight || !inbox.isEmpty) this.handover.release();
      const holdsUntil = this.handover.holdsUntil(clock.now(), clock.dueAt);
      if (holdsUntil === undefined && withSteps(steps, () => this.advance(tree))) continue;
      if (this.outcome !== undefined) return this.outcome;

      const isUrgent = isOn && this.handover.isUrgent;
      if (isOn && !steps.areInFlight && (isUrgent || (this.handover.isDue && unsavedWork(tree).length === 0))) {
        const snapshot = this.snapshotOf(tree, isUrgent, extraBytes());
        if (snapshot !== undefined) return { snapshot };
        continue;
      }
      if (isUrgent) steps.recall();
      else steps.send();
      clock.setTimers(holdsUntil ?? (isUrgent ? Infinity : clock.nextTurnAt));
      this.hasNews = false;
      await condition(() => this.hasNews);
    }
  }

  /** Does the next thing that needs no server. Says whether there was one. Results count before a cancel does. */
  private advance(tree: Tree): boolean {
    const { clock, inbox } = this;
    if (clock.turn()) {
      while (clock.turn());
      return true;
    }
    if (inbox.confirm()) return true;
    if (!inbox.isEmpty) {
      inbox.write(tree);
      tree.wake();
      clock.refill();
      return true;
    }
    if (this.isHalted || !(this.isCancelled || this.fault !== undefined)) return false;
    this.isHalted = true;
    clock.refill();
    try {
      tree.halt();
    } catch (error) {
      log.warn((error as Error).message);
    }
    return true;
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
      this.retryAt = isUrgent ? Infinity : this.task * 1.05;
      return undefined;
    }
  }
}
