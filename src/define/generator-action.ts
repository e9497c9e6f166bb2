import type { Ports } from "../blackboard/ports.ts";
import { STATUSES } from "../model/status.ts";
import { outcomeCode, wrongAnswer } from "./answers.ts";
import { ACTION_CALLBACKS, checkSpec } from "./check-spec.ts";
import type { ActionContext, WorkContext } from "./context.ts";
import { type Behavior, define, type LeafDefinition } from "./definition.ts";
import { LogicError } from "./errors.ts";
import type { ActionSpec, NoPorts, Outcome } from "./leaves.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: a bare `yield` yields void.
type Steps = Generator<void | "RUNNING", Outcome, void>;

/** What `generatorAction` takes. */
export interface GeneratorActionSpec<P extends Ports, Env, State, Memory> extends ActionSpec<P, Env, State, Memory> {
  /** Each `yield` is one RUNNING tick. A halt runs its `finally` blocks. */
  readonly run: (context: ActionContext<P, State, Memory>, env: Env) => Steps;
}

function step(activation: WorkContext): IteratorResult<unknown, unknown> {
  const next = (activation.work as Steps).next();
  if (next.done) return next;
  if (next.value !== undefined && next.value !== "RUNNING") {
    throw wrongAnswer(activation.node, next.value, "its result, and yield nothing");
  }
  activation.tickAgain();
  return next;
}

/** Runs the generator's `finally` blocks. */
function close({ work, node }: WorkContext): void {
  const steps = work as Steps | undefined;
  if (steps === undefined || steps.return().done) return;
  // Thrown into the generator, so that its outer `finally` blocks still run.
  const error = new LogicError(node, "yielded while it was being halted. Use defer() for slow cleanup.");
  steps.throw(error);
  throw error;
}

/** Defines an action from a generator function. Returning nothing is SUCCESS. */
export function generatorAction<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: GeneratorActionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["run"], ACTION_CALLBACKS);
  const { run, onHalted } = spec;
  const behavior: Behavior = {
    ...spec,
    outlastsStart: true,
    settles: true,
    onStart(activation: WorkContext, env: Env) {
      const steps = run(activation as never, env);
      if (typeof steps?.[Symbol.iterator] !== "function") {
        throw wrongAnswer(activation.node, steps, "a generator: write `*run()`, without `async`");
      }
      activation.work = steps;
      const { done, value } = step(activation);
      if (done) activation.settle({ answer: value });
      return "RUNNING";
    },
    tick(activation: WorkContext) {
      const { done, value } = step(activation);
      return done ? STATUSES[outcomeCode(activation.node, value, activation.reason)] : "RUNNING";
    },
    onHalted(activation: WorkContext, env: Env) {
      try {
        activation.windDown(onHalted?.(activation as never, env));
      } finally {
        close(activation);
      }
    },
  };
  return define(id, "action", behavior);
}
