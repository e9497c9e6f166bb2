import { input } from "../blackboard/ports.ts";
import { statefulAction } from "../define/leaves.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";

const noDeadline = () => ({ deadline: undefined as number | undefined });

/** A timer that runs follows an edit of its length, as if it had had the new one from its start. */
export function moved(time: number, now: number | undefined, before: number | undefined): number {
  return time + (Number(now) - Number(before) || 0);
}

/** Runs its child; once `msec` have passed, halts it and is FAILURE. A result that had settled in time still counts. */
export const Timeout = decorator("Timeout", {
  description: "Halts its child and fails if it runs too long.",
  ports: { msec: input(t.unsigned, { description: "The limit in milliseconds; 0 is none" }) },
  state: () => ({ deadline: undefined as number | undefined, msec: 0 }),
  timer: { ms: ({ inputs }) => inputs.msec },
  sweeps: true,
  waits: true,
  onEdit({ state, inputs, oldInputs }) {
    if (state.deadline === undefined) return;
    state.deadline = moved(state.deadline, inputs.msec, oldInputs.msec);
    state.msec = moved(state.msec, inputs.msec, oldInputs.msec);
  },
  tick(context) {
    const { children, state } = context;
    if (state.deadline === undefined) {
      state.msec = context.inputs.msec;
      state.deadline = context.now + state.msec;
      const status = children.tick();
      if (status === "RUNNING" && state.msec > 0) context.wakeAt(state.deadline);
      return status;
    }
    if (state.msec === 0 || !context.reached(state.deadline)) return children.tick();
    return children.expire(0, state.deadline) ?? context.fail(`timed out after ${state.msec} ms`);
  },
});

/** RUNNING for `delay_msec`, then runs its child. After a halt it waits again in full. */
export const Delay = decorator("Delay", {
  description: "Waits, then runs its child.",
  ports: { delay_msec: input(t.unsigned, { description: "The wait in milliseconds" }) },
  state: noDeadline,
  timer: { ms: ({ inputs }) => inputs.delay_msec },
  waits: true,
  onEdit({ state, inputs, oldInputs }) {
    // A new Delay over a running child has no more to wait.
    state.deadline = state.deadline === undefined ? 0 : moved(state.deadline, inputs.delay_msec, oldInputs.delay_msec);
  },
  tick(context) {
    const { children, state } = context;
    if (state.deadline === undefined) {
      state.deadline = context.now + context.inputs.delay_msec;
      context.wakeAt(state.deadline);
      return "RUNNING";
    }
    return children.status() === "RUNNING" || context.reached(state.deadline) ? children.tick() : "RUNNING";
  },
});

/** RUNNING for `msec`, then SUCCESS. After a halt it sleeps again in full; a pause or a snapshot keeps what is left. */
export const Sleep = statefulAction("Sleep", {
  description: "Waits, then succeeds.",
  ports: { msec: input(t.unsigned, { description: "The wait in milliseconds" }) },
  state: () => ({ deadline: 0 }),
  timer: { ms: ({ inputs }) => inputs.msec },
  onInterrupted: "continue",
  onEdit({ state, inputs, oldInputs }) {
    state.deadline = moved(state.deadline, inputs.msec, oldInputs.msec);
  },
  onStart(context) {
    const { msec } = context.inputs;
    if (msec === 0) return "SUCCESS";
    context.state.deadline = context.now + msec;
    context.wakeAt(context.state.deadline);
    return "RUNNING";
  },
  settledAt: ({ state }) => state.deadline,
  onRunning: (context) => (context.reached(context.state.deadline) ? "SUCCESS" : "RUNNING"),
});
