import { input } from "../blackboard/ports.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";
import type { Result } from "../model/status.ts";

/** Runs its child to a result once. It remembers that through halts, until `tree.reset()`. */
export const RunOnce = decorator("RunOnce", {
  description: "Runs its child only once.",
  ports: {
    then_skip: input(t.boolean, { default: true, description: "Be SKIPPED afterwards, not repeat the result" }),
  },
  memory: () => ({ result: undefined as Result | undefined }),
  waits: true,
  tick({ children, inputs, memory }) {
    if (memory.result !== undefined) return inputs.then_skip ? "SKIPPED" : memory.result;
    const status = children.tick();
    if (status === "SUCCESS" || status === "FAILURE") memory.result = status;
    return status;
  },
});
