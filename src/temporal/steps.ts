import {
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  scheduleActivity,
  TimeoutFailure,
} from "@temporalio/workflow";
import type { TreeView } from "../index.ts";
import type { OpenKeys } from "./open-keys.ts";
import { AFTER_RETRY, type StepInfo } from "./protocol.ts";

/** How an activity ended. */
export type Ending = { readonly result: unknown } | { readonly error: unknown } | { readonly isUnsent: true };

/** One start of an activity node. */
export interface Step {
  readonly activityType: string;
  readonly options: ActivityOptions;
  readonly inputs: unknown;
  readonly key: string;
  onEnd(ending: Ending): void;
}

/** What the server says when it cancels an activity that no worker has. It says so between two attempts too. */
const NOT_STARTED = "ACTIVITY_ID_NOT_STARTED";

export const isRepeatable = ({ retry }: ActivityOptions): boolean => retry?.maximumAttempts !== 1;

export const wasCancelled = (error: unknown): boolean =>
  error instanceof ActivityFailure && error.cause instanceof CancelledFailure;

/** Whether an activity that ended with `error` may have taken effect all the same. */
export function leavesDoubt(error: unknown, options: ActivityOptions): boolean {
  if (!(error instanceof ActivityFailure)) return false;
  const { cause, retryState } = error;
  if (cause instanceof TimeoutFailure) return true;
  if (!isRepeatable(options)) return false;
  if (cause instanceof CancelledFailure) return [NOT_STARTED, AFTER_RETRY].includes(cause.details[0] as string);
  // But for the cancel it would now wait for its next attempt.
  return retryState === "CANCEL_REQUESTED" && !(cause instanceof ApplicationFailure && cause.nonRetryable);
}

/** The activities of one run of a workflow. One is sent only once the tree rests, so a halt before that costs nothing. */
export class Steps {
  /** The last failure of each node, by its path. */
  readonly failures = new Map<string, Error>();
  /** A step ended the tree's work although it was halted. */
  hasFinishedTree = false;
  /** In this halt, results that no tick has taken count as having come after it. */
  areAllLate = false;
  /** The workflow's own, as opposed to one that RunTree runs. */
  tree: TreeView | undefined;
  readonly openKeys: OpenKeys;
  private readonly unsent = new Set<Step>();
  private readonly sent = new Map<Step, { readonly scope: CancellationScope; readonly at: number }>();
  private readonly counts = new Map<string, number>();
  private readonly runId: string;
  private readonly onEnd: (tookMs: number, wasOldest: boolean) => void;

  constructor(runId: string, openKeys: OpenKeys, onEnd: Steps["onEnd"]) {
    this.openKeys = openKeys;
    this.runId = runId;
    this.onEnd = onEnd;
  }

  get areInFlight(): boolean {
    return this.sent.size > 0;
  }

  get areRepeatable(): boolean {
    return [...this.sent.keys()].every(({ options }) => isRepeatable(options));
  }

  newKey(activityType: string): string {
    const count = (this.counts.get(activityType) ?? 0) + 1;
    this.counts.set(activityType, count);
    return `${this.runId}-${activityType}-${count}`;
  }

  add(step: Step): void {
    this.unsent.add(step);
  }

  cancel(step: Step): void {
    if (this.unsent.delete(step)) step.onEnd({ isUnsent: true });
    else this.sent.get(step)?.scope.cancel();
  }

  /** Cancels those that may be sent again. */
  recall(): void {
    for (const [{ options }, { scope }] of this.sent) if (isRepeatable(options)) scope.cancel();
  }

  send(): void {
    for (const step of this.unsent) {
      const { activityType, inputs, key } = step;
      const options = { ...step.options, cancellationType: "WAIT_CANCELLATION_COMPLETED" } as const;
      const scope = new CancellationScope();
      const at = Date.now();
      const end = (ending: Ending): void => {
        const [oldest] = this.sent.keys();
        this.sent.delete(step);
        step.onEnd(ending);
        this.onEnd(Date.now() - at, oldest === step);
      };
      this.sent.set(step, { scope, at });
      scope
        .run(async () => scheduleActivity(activityType, [inputs, { key } satisfies StepInfo], options))
        .then(
          (result) => end({ result }),
          (error) => end({ error }),
        );
    }
    this.unsent.clear();
  }
}

/** Those of the workflow whose tree is being ticked. It is set only within a call, as workflows may share this module. */
let present: Steps | undefined;

export function withSteps<Result>(steps: Steps, work: () => Result): Result {
  const outer = present;
  present = steps;
  try {
    return work();
  } finally {
    present = outer;
  }
}

export function presentSteps(): Steps {
  if (present === undefined) throw new Error("An activity runs only within treeWorkflow(). In a test, mock it.");
  return present;
}
