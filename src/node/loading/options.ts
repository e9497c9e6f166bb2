import type { TreeOptions } from "../../run/tree.ts";
import type { Setup } from "../setup/reading-options.ts";

export type Pairs = Readonly<Record<string, string>>;

/** How to load a tree, as the options that commands share say it. `nav2` may also come from a robot, and be no known release. */
export interface LoadingOptions extends Setup {
  /** `false` for none. */
  readonly project?: string | false;
  readonly set?: Pairs;
  /** The plans, if there are to be mocks. */
  readonly mock?: Pairs;
  readonly preemption?: TreeOptions["preemption"];
}
