import { input } from "../blackboard/ports.ts";
import { condition, syncAction } from "../define/leaves.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";

/** Runs a script, and is SUCCESS. */
export const Script = syncAction("Script", {
  description: "Runs a script.",
  ports: { code: input(t.script, { description: "The script" }) },
  tick({ inputs }) {
    inputs.code();
  },
});

/** SUCCESS if its script is true, else FAILURE. */
export const ScriptCondition = condition("ScriptCondition", {
  description: "Succeeds if a script is true.",
  ports: { code: input(t.test, { description: "The script" }) },
  tick: ({ inputs }) => inputs.code(),
});

/** Runs its child if the script `if` is true, and else gives `else`. It does not ask again while the child runs. */
export const Precondition = decorator("Precondition", {
  description: "Starts its child only if a script is true.",
  ports: {
    if: input(t.test, { description: "The script" }),
    else: input(t.status, { default: "FAILURE", description: "The status while the script is false" }),
  },
  waits: true,
  tick({ children, inputs }) {
    return children.status() === "RUNNING" || inputs.if() ? children.tick() : inputs.else;
  },
});
