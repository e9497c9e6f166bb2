/** A node whose progress cannot go on in the edited tree as it is. */
export interface Misfit {
  /** The node's path: in the old tree if it was `removed`, else in the new one. */
  readonly path: string;
  readonly id: string;
  readonly name: string;
  readonly cause: "removed" | "unclear" | "changed" | "state" | "order";
  /** What is wrong, in words. */
  readonly message: string;
}

/** What to do about a misfit. */
export type Remedy = "restart" | "SUCCESS" | "FAILURE";

export type OnMisfit = (misfit: Misfit) => Remedy | undefined;
