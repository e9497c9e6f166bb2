import { input } from "../../blackboard/ports.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";
import { firstPlace, keepsLast, movePlace, stepThrough } from "./step-through.ts";

/**
 * Runs all but its last child as a Sequence. If one fails, it runs the last and is then FAILURE.
 * With `catch_on_halt`, a halt before that gives the last child one tick.
 */
export const TryCatch = control("TryCatch", {
  description: "A Sequence whose last child runs only if an earlier one fails.",
  ports: { catch_on_halt: input(t.boolean, { default: false, description: "Give the last child one tick on a halt" }) },
  children: { min: 2 },
  state: () => Object.assign(firstPlace(), { catching: false }),
  waits: true,
  tick({ children, state }) {
    const last = children.length - 1;
    if (!state.catching) {
      const status = stepThrough(children, state, { proceedOn: "SUCCESS", count: last });
      if (status !== "FAILURE") return status;
      for (let index = 0; index < last; index++) children.reset(index);
      state.catching = true;
    }
    return children.tick(last) === "RUNNING" ? "RUNNING" : "FAILURE";
  },
  lastTickChild: ({ children, inputs }) => (inputs.catch_on_halt ? children.length - 1 : undefined),
  onEdit(edit) {
    const { state } = edit;
    const wasCatching = state.catching;
    if (!wasCatching) state.catching = movePlace(state, edit) === "FAILURE";
    return keepsLast(edit, wasCatching);
  },
});
