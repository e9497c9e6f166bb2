import { decorator, input, t } from "../../index.ts";
import { isFirstTick, notBegun } from "./is-first.ts";

/**
 * Runs its child. If it is then ticked again without a reset, as under a PipelineSequence, it is RUNNING
 * until a period has passed since the child last succeeded, and only then runs the child again.
 */
export const RateController = decorator("RateController", {
  description: "Runs its child no more often than a rate.",
  ports: { hz: input(t.number, { default: 10, description: "Runs a second" }) },
  state: notBegun,
  memory: () => ({ since: 0 }),
  timer: { ms: ({ inputs }) => 1000 / inputs.hz, lasts: "until-reset" },
  waits: true,
  sweeps: true,
  tick(context) {
    const { children, memory } = context;
    const periodMs = 1000 / context.inputs.hz;
    if (isFirstTick(context)) memory.since = context.now;
    else if (children.status() !== "RUNNING" && !context.reached(memory.since + periodMs)) return "RUNNING";
    const status = children.tick();
    if (status === "SUCCESS") {
      memory.since = context.now;
      context.wakeAt(memory.since + periodMs);
    }
    return status;
  },
});
