import { decorator } from "../../index.ts";

/** Runs its child once. If it is then ticked again without a reset, it is FAILURE. */
export const SingleTrigger = decorator("SingleTrigger", {
  description: "Runs its child once, and fails until its parent resets it.",
  waits: true,
  tick: ({ children, repeated }) => (repeated ? "FAILURE" : children.tick()),
});
