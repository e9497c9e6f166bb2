import { input } from "../blackboard/ports.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";

const ENDLESS = -1;

function checkPorts({ factor = 1, jitter = 0 }): string | undefined {
  if (!(factor >= 1)) return `has factor="${factor}", so its waits would shrink. Use 1 or more.`;
  return jitter >= 0 && jitter <= 1 ? undefined : `has jitter="${jitter}". Use a share from 0 to 1.`;
}

/** A RetryUntilSuccessful that waits between attempts, longer each time. A halt clears the count and the wait. */
export const Backoff = decorator("Backoff", {
  description: "Runs its child again after each failure, with growing waits.",
  ports: {
    num_attempts: input(t.integer, { description: "Failures that make FAILURE; -1 is endless" }),
    delay_msec: input(t.unsigned, { default: 100, description: "The first wait in milliseconds" }),
    factor: input(t.number, { default: 2, description: "Each wait is so many times the last" }),
    max_delay_msec: input(t.unsigned, { default: 30_000, description: "The longest wait" }),
    jitter: input(t.number, { default: 0.25, description: "Up to this share of each wait is cut, at random" }),
  },
  state: () => ({ failures: 0, waitMs: undefined as number | undefined, until: undefined as number | undefined }),
  check: checkPorts,
  counts: ({ num_attempts }) => ({ field: "failures", limit: num_attempts === ENDLESS ? undefined : num_attempts }),
  timer: {
    ms: ({ state }) => state.waitMs ?? 0,
    leastMs: ({ state, inputs }) => (state.waitMs ?? 0) * (1 - inputs.jitter),
  },
  waits: true,
  tick(context) {
    const { children, inputs, state } = context;
    const isSpent = (): boolean => inputs.num_attempts !== ENDLESS && state.failures >= inputs.num_attempts;
    if (state.until !== undefined && !context.reached(state.until)) return "RUNNING";
    state.until = undefined;
    if (children.status() !== "RUNNING" && isSpent()) return "FAILURE";
    const status = children.tick();
    if (status !== "FAILURE") return status;
    if (inputs.num_attempts !== ENDLESS) state.failures++;
    if (isSpent()) return status;

    const { delay_msec, factor, max_delay_msec, jitter } = inputs;
    const problem = checkPorts({ factor, jitter });
    if (problem !== undefined) throw new RangeError(`It ${problem}`);
    state.waitMs = Math.min(state.waitMs === undefined ? delay_msec : state.waitMs * factor, max_delay_msec);
    state.until = context.now + state.waitMs * (1 - jitter * context.random());
    context.wakeAt(state.until);
    return "RUNNING";
  },
});
