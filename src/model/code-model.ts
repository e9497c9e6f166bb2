import type { NodeModel } from "./description.ts";
import type { Diagnostic } from "./diagnostic.ts";

/** What the `onStart` of a stateful action was traced to do. */
export type FirstTick = "always-ends" | "never-succeeds";

/** A model as it was read from C++, with what a `TreeNodesModel` has no words for. */
export interface CodeModel extends NodeModel {
  readonly firstTick?: FirstTick;
}

/** What some C++ says of its nodes. */
export interface CppFindings {
  /** One for each registered ID, in the order of the IDs. They and their ports point into the C++. */
  readonly models: NodeModel[];
  /** Warnings of what could not be read, parsed or resolved. */
  readonly diagnostics: Diagnostic[];
  /** The names that `registerScriptingEnum` and `registerScriptingEnums` give to scripts. */
  readonly enums: Record<string, number>;
  /** The keys that the code sets on a blackboard directly, by a constant name. */
  readonly writtenKeys: string[];
  /** The quoted words of each file that sets entries or creates trees. It may use those as names, by a variable. */
  readonly likelyKeys: string[];
  /** Outside its nodes, it sets entries whose names come from data, such as a request or a file. */
  readonly setsAnyKey: boolean;
}
