import { control } from "../../define/parents.ts";
import { firstPlace, movePlace, stepThrough } from "./step-through.ts";

function asyncSeries(id: string, proceedOn: "SUCCESS" | "FAILURE") {
  return control(id, {
    description: `A ${id.slice("Async".length)} that ends the tick between its children.`,
    state: firstPlace,
    waits: true,
    onEdit: (edit) => movePlace(edit.state, edit, proceedOn),
    tick: ({ children, state, wake }) => stepThrough(children, state, { proceedOn, wake }),
  });
}

/** A Sequence that is RUNNING for a tick after each child that succeeds at once, so that a guard above can stop it. */
export const AsyncSequence = asyncSeries("AsyncSequence", "SUCCESS");

/** A Fallback that is RUNNING for a tick after each child that fails at once, so that a guard above can stop it. */
export const AsyncFallback = asyncSeries("AsyncFallback", "FAILURE");
