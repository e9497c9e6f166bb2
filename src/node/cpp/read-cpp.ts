import type { NodeModel } from "../../model/description.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";

/** What a program's C++ says of its nodes. */
export interface CppModels {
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
  /** How many files of C++ were read. */
  readonly files: number;
}

/**
 * Reads the nodes that the C++ in these folders or files registers with BehaviorTree.CPP. It needs no compiler.
 * It throws a `LoadError` only if one of `paths` cannot be read.
 */
export async function readCppModels(paths: readonly string[]): Promise<CppModels> {
  // The parser is large, and a program that only runs trees must not load it.
  return (await import("./reader.ts")).read(paths);
}
