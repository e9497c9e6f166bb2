import { decorator } from "../define/parents.ts";

/** Turns its child's SUCCESS into FAILURE, and FAILURE into SUCCESS. */
export const Inverter = decorator("Inverter", {
  description: "Swaps its child's SUCCESS and FAILURE.",
  results: { SUCCESS: "FAILURE", FAILURE: "SUCCESS" },
});

/** SUCCESS once its child has finished. */
export const ForceSuccess = decorator("ForceSuccess", {
  description: "Succeeds however its child finishes.",
  results: { FAILURE: "SUCCESS" },
});

/** FAILURE once its child has finished. */
export const ForceFailure = decorator("ForceFailure", {
  description: "Fails however its child finishes.",
  results: { SUCCESS: "FAILURE" },
});
