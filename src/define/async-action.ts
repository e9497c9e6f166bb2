import type { Ports } from "../blackboard/ports.ts";
import { messageOf } from "../model/text.ts";
import { ACTION_CALLBACKS, checkSpec } from "./check-spec.ts";
import type { ActionContext, WorkContext } from "./context.ts";
import { type Behavior, define, type LeafDefinition } from "./definition.ts";
import type { ActionSpec, NoPorts, Outcome } from "./leaves.ts";

/** What `asyncAction` takes. */
export interface AsyncActionSpec<P extends Ports, Env, State, Memory> extends ActionSpec<P, Env, State, Memory> {
  /** Does the work. A halt aborts `context.signal`, and the next action waits until this promise has settled. */
  readonly run: (context: ActionContext<P, State, Memory>, env: Env) => PromiseLike<Outcome>;
  /** Which rejections are FAILURE, with their message as the reason. Any other is an error. */
  readonly failOn?: (error: unknown) => boolean;
}

/** Defines an action from an async function. Resolving to nothing is SUCCESS. */
export function asyncAction<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: AsyncActionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["run"], [...ACTION_CALLBACKS, "failOn"]);
  const { run, failOn, onHalted } = spec;

  function rejected(activation: WorkContext, error: unknown): void {
    // After a halt, a rejection is most likely the abort's own doing.
    if (activation.ended) return;
    try {
      if (!failOn?.(error)) throw error;
      activation.settle({ answer: activation.fail(messageOf(error)) });
    } catch (unaccepted) {
      activation.settle({ error: unaccepted });
    }
  }

  const behavior: Behavior = {
    ...spec,
    outlastsStart: true,
    settles: true,
    onStart(activation: WorkContext, env: Env) {
      try {
        activation.work = Promise.resolve(run(activation as never, env)).then(
          (answer) => activation.settle({ answer }),
          (error) => rejected(activation, error),
        );
      } catch (error) {
        rejected(activation, error);
      }
      return "RUNNING";
    },
    tick: () => "RUNNING",
    onHalted(activation: WorkContext, env: Env) {
      if (activation.settlement === undefined) activation.windDown(activation.work);
      return onHalted?.(activation as never, env);
    },
  };
  return define(id, "action", behavior);
}
