import type { NodeModel } from "./description.ts";

/** What the `onStart` of a stateful action was traced to do. */
export type FirstTick = "always-ends" | "never-succeeds";

/** A model as it was read from C++, with what a `TreeNodesModel` has no words for. */
export interface CodeModel extends NodeModel {
  readonly firstTick?: FirstTick;
}
