import { control } from "../../define/parents.ts";
import type { Result } from "../../model/status.ts";
import { firstPlace, stepThrough } from "./step-through.ts";

/**
 * Runs all but its last child as a Sequence, and then the last, its cleanup, however they ended. The result is theirs,
 * or FAILURE if the cleanup fails. On a halt or an error before that, the cleanup gets one tick.
 */
export const Finally = control("Finally", {
  description: "A Sequence whose last child runs however the others end.",
  children: { min: 2 },
  state: () => ({ ...firstPlace(), result: undefined as Result | undefined }),
  waits: true,
  tick({ children, state }) {
    const last = children.length - 1;
    if (state.result === undefined) {
      const status = stepThrough(children, state, { proceedOn: "SUCCESS", count: last });
      if (status === "RUNNING") return status;
      state.result = status;
    }
    const cleanup = children.tick(last);
    return cleanup === "RUNNING" || cleanup === "FAILURE" ? cleanup : state.result;
  },
  cleanupChild: ({ children }) => children.length - 1,
});
