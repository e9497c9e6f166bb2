import type { CppFindings } from "../../model/code-model.ts";

/** What a program's C++ says of its nodes. */
export interface CppModels extends CppFindings {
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
