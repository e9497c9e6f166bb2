import { control } from "../../define/parents.ts";
import type { Result } from "../../model/status.ts";
import { AS_CLEANUP, firstPlace, keepsLast, movePlace, stepThrough } from "./step-through.ts";

/**
 * Runs all but its last child as a Sequence, and then the last, its cleanup, however they ended. The result is theirs,
 * or FAILURE if the cleanup fails. After a halt or an error, the cleanup still runs to its result.
 */
export const Finally = control("Finally", {
  description: "A Sequence whose last child runs however the others end.",
  children: { min: 2 },
  state: () => Object.assign(firstPlace(), { result: undefined as Result | undefined }),
  tick({ children, state }) {
    const last = children.length - 1;
    if (state.result === undefined) {
      const status = stepThrough(children, state, { proceedOn: "SUCCESS", count: last });
      if (status === "RUNNING") return status;
      state.result = status;
    }
    const cleanup = children.tick(last, AS_CLEANUP);
    return cleanup === "RUNNING" || cleanup === "FAILURE" ? cleanup : state.result;
  },
  cleanupChild: ({ children }) => children.length - 1,
  onEdit(edit) {
    const { state } = edit;
    const isCleaning = state.result !== undefined;
    if (!isCleaning) state.result = movePlace(state, edit);
    else if (!edit.children.some(({ status }) => status === "RUNNING") && edit.children.at(-1)?.was !== undefined) {
      return edit.lost === "FAILURE" ? edit.lost : state.result;
    }
    // Steps that have come into a body which succeeded must not be left out.
    if (isCleaning && state.result !== "FAILURE") edit.place(edit.oldCount - 1);
    return keepsLast(edit, isCleaning);
  },
});
