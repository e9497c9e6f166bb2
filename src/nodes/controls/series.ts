import { control } from "../../define/parents.ts";

/** Ticks its children in order, resuming at the running one. FAILURE at the first failure, SUCCESS after the last. */
export const Sequence = control("Sequence", {
  description: "Ticks its children in order until one fails.",
  proceedOn: "SUCCESS",
});

/** Ticks its children in order, resuming at the running one. SUCCESS at the first success, FAILURE after the last. */
export const Fallback = control("Fallback", {
  description: "Ticks its children in order until one succeeds.",
  proceedOn: "FAILURE",
});

/** A Sequence that starts from its first child on every tick, and halts a later child that is no longer reached. */
export const ReactiveSequence = control("ReactiveSequence", {
  description: "A Sequence that asks its earlier children again on every tick.",
  proceedOn: "SUCCESS",
  reactive: true,
});

/** A Fallback that starts from its first child on every tick, and halts a later child that is no longer reached. */
export const ReactiveFallback = control("ReactiveFallback", {
  description: "A Fallback that tries its earlier children again on every tick.",
  proceedOn: "FAILURE",
  reactive: true,
});
