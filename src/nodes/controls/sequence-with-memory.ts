import { control } from "../../define/parents.ts";
import { movePlace, stepThrough } from "./step-through.ts";

/** An AsyncSequence that keeps its place through a failure or a halt. Its own end, or `tree.reset()`, clears that. */
export const SequenceWithMemory = control("SequenceWithMemory", {
  description: "A Sequence that goes on from the child that failed or was halted.",
  state: () => ({ skipped: 0 }),
  memory: () => ({ index: 0 }),
  waits: true,
  // The SequenceStar of format 3 has the same memory, and no state.
  migrate: () => ({ state: { skipped: 0 } }),
  onEdit: (edit) => movePlace(edit.memory, edit),
  tick({ children, state, memory, wake }) {
    // As in BehaviorTree.CPP, it is only SKIPPED if it passed over all its children in this activation.
    const place = { index: memory.index, answered: memory.index > state.skipped };
    try {
      return stepThrough(children, place, { proceedOn: "SUCCESS", wake });
    } finally {
      // An error or a halt within this tick must not undo the steps that were finished in it.
      if (!place.answered) state.skipped = place.index;
      memory.index = place.index % children.length;
    }
  },
});
