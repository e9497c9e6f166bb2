import { CancellationScope, TemporalFailure } from "@temporalio/workflow";
import { type AsyncActionSpec, asyncAction, type LeafDefinition, type NoPorts, type Ports } from "../index.ts";

/**
 * Defines an async action from workflow code. A halt cancels what that awaits, such as a child workflow or a timer.
 * If that fails, the node is FAILURE.
 */
export function workflowAction<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: AsyncActionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  const inScope: typeof spec.run = (context, env) => {
    const scope = new CancellationScope();
    context.signal.addEventListener("abort", () => scope.cancel());
    return scope
      .run(async () => spec.run(context, env))
      .catch((error) => {
        if (!(error instanceof TemporalFailure) || context.signal.aborted) throw error;
        return context.fail(error.cause?.message || error.message);
      });
  };
  return asyncAction(id, { ...spec, run: typeof spec?.run === "function" ? inScope : spec?.run });
}
