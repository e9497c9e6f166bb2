import { input } from "../blackboard/ports.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";
import { moved } from "./timers.ts";

/** Runs its child, and then is FAILURE for `msec` after the child succeeded or was halted. `tree.reset()` ends that. */
export const Cooldown = decorator("Cooldown", {
  description: "Fails for a while after its child has run.",
  ports: {
    msec: input(t.unsigned, { description: "The rest in milliseconds" }),
    after_failure: input(t.boolean, { default: false, description: "Rest after a failure too" }),
    clear_on_halt: input(t.boolean, { default: false, description: "Do not rest after a halt" }),
  },
  memory: () => ({ until: undefined as number | undefined }),
  timer: { ms: ({ inputs }) => inputs.msec, lasts: "always" },
  waits: true,
  onEdit({ memory, inputs, oldInputs }) {
    if (memory.until !== undefined) memory.until = moved(memory.until, inputs.msec, oldInputs.msec);
  },
  tick(context) {
    const { inputs, memory } = context;
    if (memory.until !== undefined && !context.reached(memory.until)) return context.fail("it is cooling down");
    memory.until = undefined;
    const status = context.children.tick();
    if (status === "SUCCESS" || (status === "FAILURE" && inputs.after_failure)) {
      memory.until = context.now + inputs.msec;
      context.wakeAt(memory.until);
    }
    return status;
  },
  onHalted({ inputs, memory, now, haltCause }) {
    // After a swap the run comes back to this node, to go on with its child.
    memory.until = inputs.clear_on_halt || haltCause?.kind === "swap" ? undefined : now + inputs.msec;
  },
});
