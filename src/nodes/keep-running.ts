import { decorator } from "../define/parents.ts";

/** RUNNING until its child fails. A child that succeeds starts again on the next tick. */
export const KeepRunningUntilFailure = decorator("KeepRunningUntilFailure", {
  description: "Runs its child, once a tick at most, until it fails.",
  repeatOn: "SUCCESS",
  rounds: () => -1,
  endsTick: "always",
});

/** RUNNING until its child, usually a condition, succeeds. It asks for no ticks of its own, so it waits at no cost. */
export const WaitUntil = decorator("WaitUntil", {
  description: "Asks its child on every tick until it succeeds.",
  waits: true,
  tick(context) {
    const { children } = context;
    const wasRunning = children.status() === "RUNNING";
    const status = children.tick();
    if (status === "FAILURE" && wasRunning) context.tickAgain();
    return status === "FAILURE" ? "RUNNING" : status;
  },
});
