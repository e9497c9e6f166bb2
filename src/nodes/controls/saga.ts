import { control } from "../../define/parents.ts";
import { AS_CLEANUP } from "./step-through.ts";

/**
 * Its children are steps, each followed by its undoing; the last step may have none. It runs the steps as a Sequence.
 * After a failure, an error or a halt it undoes those that succeeded, last first, as cleanups.
 */
export const Saga = control("Saga", {
  description: "Runs steps, each followed by its undoing. Undoes the finished ones after a failure or a halt.",
  children: { min: 2 },
  state: () => ({ next: 0, answered: false, hasFailed: false, undoings: [] as number[] }),
  tick(context) {
    const { children, state } = context;
    for (; !state.hasFailed && state.next < children.length; state.next += 2) {
      const status = children.tick(state.next);
      if (status === "RUNNING") return status;
      if (status === "SUCCESS" && state.next + 1 < children.length) state.undoings.push(state.next + 1);
      state.answered ||= status !== "SKIPPED";
      state.hasFailed = status === "FAILURE";
    }
    if (!state.hasFailed) {
      // Nobody would hear of a success within a halt, so it is undone, unless its last step cannot be.
      if (context.haltCause !== undefined && children.length % 2 === 0) return "RUNNING";
      return state.answered ? "SUCCESS" : "SKIPPED";
    }
    for (let undoing = state.undoings.at(-1); undoing !== undefined; undoing = state.undoings.at(-1)) {
      const status = children.tick(undoing, AS_CLEANUP);
      if (status === "RUNNING") return status;
      if (status === "FAILURE") context.report(`the undoing of step ${(undoing + 1) / 2} failed.`);
      state.undoings.pop();
    }
    return "FAILURE";
  },
  cleanupChild: ({ state }) => state.undoings.toReversed(),
});
