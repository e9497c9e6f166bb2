import { CancelledFailure, Context } from "@temporalio/activity";
import type { Definition, Inputs, Outputs } from "../../index.ts";
import { AFTER_RETRY, type StepInfo } from "../../temporal/protocol.ts";

/** What the activity of a node gets after its inputs. */
export interface StepContext {
  /** The idempotency key: the same for each attempt at this step, and for no other step. */
  readonly key: string;
  /** Aborts when the node is halted. Throw if the work did stop, and return if it was done all the same. */
  readonly signal: AbortSignal;
}

type Returned<Values> = keyof Values extends never ? unknown : Partial<Values>;

/** The function that serves an activity node, typed from its ports. */
export type ActivityOf<Node extends Definition> = (
  inputs: Inputs<Node["ports"]>,
  step: StepContext,
) => Promise<Returned<Outputs<Node["ports"]>>>;

/** The functions for some activity nodes, by their names: `ActivitiesOf<typeof nodes>` for `import * as nodes`. */
export type ActivitiesOf<Nodes> = {
  readonly [Name in keyof Nodes as Nodes[Name] extends Definition ? Name : never]: Nodes[Name] extends Definition
    ? ActivityOf<Nodes[Name]>
    : never;
};

const HEARTBEAT_MS = 500;

/** A cancel comes only as the answer to a heartbeat. These repeat the details of the activity's own last one. */
function keepBeating(context: Context): () => void {
  const { heartbeat, info } = context;
  let details: unknown = info.heartbeatDetails;
  function beat(given: unknown): void {
    details = given;
    heartbeat.call(context, given);
  }
  Object.assign(context, { heartbeat: beat });
  const timer = setInterval(() => beat(details), Math.min(HEARTBEAT_MS, (info.heartbeatTimeoutMs || Infinity) / 3));
  return () => clearInterval(timer);
}

/** Makes a Temporal activity of the function for a node. */
export function serveStep(work: (inputs: never, step: StepContext) => unknown) {
  return async (inputs: never, step?: StepInfo): Promise<unknown> => {
    const context = Context.current();
    // A workflow that is no tree may call it too.
    const key = step?.key ?? `${context.info.workflowExecution?.runId}-${context.info.activityId}`;
    const stopBeating = keepBeating(context);
    try {
      return await work(inputs, { key, signal: context.cancellationSignal });
    } catch (error) {
      if (!context.cancellationDetails?.cancelRequested) throw error;
      throw new CancelledFailure("The node was halted.", context.info.attempt > 1 ? [AFTER_RETRY] : []);
    } finally {
      stopBeating();
    }
  };
}
