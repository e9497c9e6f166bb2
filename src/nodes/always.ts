import { syncAction } from "../define/leaves.ts";

/** SUCCESS at once. */
export const AlwaysSuccess = syncAction("AlwaysSuccess", { description: "Succeeds.", tick: () => true });

/** FAILURE at once. */
export const AlwaysFailure = syncAction("AlwaysFailure", { description: "Fails.", tick: () => false });
