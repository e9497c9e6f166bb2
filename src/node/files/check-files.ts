import { resolve } from "node:path";
import { advisedForCode } from "../../check/advice.ts";
import { type CheckOptions, type CheckResult, checkRead } from "../../check/check.ts";
import { CheckRun } from "../../check/check-run.ts";
import { treesNeededBy } from "../../check/unused-trees.ts";
import { attempt, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { type SearchOptions, Workspace } from "./workspace.ts";

/** What a check found in the file at `file`. */
export interface FileCheck extends CheckResult {
  readonly file: string;
}

/** The tree files of a path, or why there are none. */
function listFiles(path: string, workspace: Workspace): { files: string[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const files = attempt(diagnostics, () => workspace.treeFilesAt(path));
  if (files?.length === 0)
    diagnostics.push(diagnostic("error", "unreadable-file", {}, `There is no tree file in ${path}.`));
  return { files: files ?? [], diagnostics };
}

/** The trees that the files at these paths take from others. */
function treesNeededIn(paths: readonly string[], workspace: Workspace): Set<string> {
  const files = new Set(paths.flatMap((path) => listFiles(path, workspace).files));
  return new Set(
    [...files].flatMap((path) => {
      const file = attempt([], () => workspace.glance(path));
      return file ? treesNeededBy(file.trees, file.main) : [];
    }),
  );
}

/** Checks the tree files at some paths, each once and with options of its own. */
export function checkIn(
  workspace: Workspace,
  paths: readonly string[],
  optionsFor: (file: string) => CheckOptions,
): FileCheck[] {
  const results = new Map<string, FileCheck>();
  const run = new CheckRun(() => treesNeededIn([...paths, ...workspace.libraryPaths], workspace));
  for (const path of paths) {
    const { files, diagnostics } = listFiles(path, workspace);
    if (diagnostics.length > 0) results.set(resolve(path), { file: path, nodes: 0, diagnostics });
    for (const file of files) {
      if (results.has(resolve(file))) continue;
      results.set(resolve(file), { file, ...checkRead(() => workspace.describe(file), optionsFor(file), run) });
    }
  }
  return run.fold([...results.values()]);
}

/** Checks tree files, and those in and below folders. It throws no `LoadError`. */
export function* checkFiles(
  paths: readonly string[],
  options: CheckOptions & SearchOptions = {},
): Generator<FileCheck> {
  yield* checkIn(new Workspace(options), paths, () => options).map(advisedForCode);
}
