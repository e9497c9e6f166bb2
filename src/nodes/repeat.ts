import { input, type Ports } from "../blackboard/ports.ts";
import type { ParentContext } from "../define/context.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";
import type { TickResult } from "../model/status.ts";

const ENDLESS = -1;
const noRounds = () => ({ rounds: 0 });

function repeatOn(
  again: "SUCCESS" | "FAILURE",
  limit: number,
  context: Pick<ParentContext<Ports, { rounds: number }>, "children" | "state" | "wake" | "tickAgain">,
): TickResult {
  const { children, state } = context;
  while (limit === ENDLESS || state.rounds < limit) {
    const wasIdle = children.status() === "IDLE";
    const status = children.tick();
    if (status !== again) return status;
    if (limit !== ENDLESS) state.rounds++;
    children.reset();
    // After a round that took no time the tick ends, so that guards above are asked and messages are read.
    if (wasIdle && (limit === ENDLESS || state.rounds < limit)) {
      if (limit === ENDLESS) context.tickAgain();
      else context.wake();
      return "RUNNING";
    }
  }
  return again;
}

/** Runs its child until that has succeeded `num_cycles` times, or fails. A halt clears the count. */
export const Repeat = decorator("Repeat", {
  description: "Runs its child again after each success.",
  ports: { num_cycles: input(t.integer, { description: "Successes that make SUCCESS; -1 is endless" }) },
  state: noRounds,
  counts: ({ num_cycles: limit }) => ({ field: "rounds", limit }),
  waits: true,
  tick: (context) => repeatOn("SUCCESS", context.inputs.num_cycles, context),
});

/** Runs its child until that succeeds, or has failed `num_attempts` times. A halt clears the count. */
export const RetryUntilSuccessful = decorator("RetryUntilSuccessful", {
  description: "Runs its child again after each failure.",
  ports: { num_attempts: input(t.integer, { description: "Failures that make FAILURE; -1 is endless" }) },
  state: noRounds,
  counts: ({ num_attempts: limit }) => ({ field: "rounds", limit }),
  waits: true,
  tick: (context) => repeatOn("FAILURE", context.inputs.num_attempts, context),
});
