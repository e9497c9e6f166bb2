import { input } from "../blackboard/ports.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";

export const defineRepeat = (endsTick?: "never") =>
  decorator("Repeat", {
    description: "Runs its child again after each success.",
    ports: { num_cycles: input(t.integer, { description: "Successes that make SUCCESS; -1 is endless" }) },
    repeatOn: "SUCCESS",
    rounds: (inputs) => inputs.num_cycles,
    endsTick,
  });

export const defineRetry = (endsTick?: "never") =>
  decorator("RetryUntilSuccessful", {
    description: "Runs its child again after each failure.",
    ports: { num_attempts: input(t.integer, { description: "Failures that make FAILURE; -1 is endless" }) },
    repeatOn: "FAILURE",
    rounds: (inputs) => inputs.num_attempts,
    endsTick,
  });

/** Runs its child until that has succeeded `num_cycles` times, or fails. A halt clears the count. */
export const Repeat = defineRepeat();

/** Runs its child until that succeeds, or has failed `num_attempts` times. A halt clears the count. */
export const RetryUntilSuccessful = defineRetry();
