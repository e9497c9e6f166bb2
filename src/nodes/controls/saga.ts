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
  onEdit({ state, children, oldCount, place, lost }) {
    const { hasFailed } = state;
    const next = hasFailed ? children.length : place(state.next);
    const owed = new Set(state.undoings);
    const undoings: number[] = [];
    for (const [index, { was, status }] of children.entries()) {
      const isStep = index % 2 === 0;
      if ((was !== undefined && was % 2 !== index % 2) || (status === "RUNNING" && isStep === hasFailed)) return false;
      if (!isStep) continue;
      const isOwed = was !== undefined && owed.delete(was + 1);
      const hadNone = was === undefined || was + 1 === oldCount || was >= state.next;
      if (!isOwed && (hasFailed || !hadNone || status !== "SUCCESS")) continue;
      // A step that is done keeps its undoing, or gets a new one, and stays among the steps that are done.
      const undoing = children[index + 1];
      if (index >= next || (undoing ? undoing.was !== undefined && undoing.was - 1 !== was : isOwed)) return false;
      if (undoing) undoings.push(index + 1);
    }
    const running = children.findIndex(({ status }) => status === "RUNNING");
    if (owed.size > 0 || (hasFailed && running >= 0 && running !== undoings.at(-1))) return false;
    Object.assign(state, { next: next + (next % 2), undoings, hasFailed: hasFailed || lost === "FAILURE" });
    state.answered ||= undoings.length > 0;
    return true;
  },
});
