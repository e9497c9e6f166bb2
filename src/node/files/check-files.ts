import { type CheckOptions, type CheckResult, checkRead } from "../../check/check.ts";
import { treesNeededBy } from "../../check/unused-trees.ts";
import { attempt, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { isFolder } from "./folders.ts";
import { type SearchOptions, Workspace } from "./workspace.ts";

/** What a check found in the file at `file`. */
export interface FileCheck extends CheckResult {
  readonly file: string;
}

/** The tree files of a path, or why there are none. */
function listFiles(path: string, workspace: Workspace): { files: string[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const files = isFolder(path) ? attempt(diagnostics, () => workspace.treeFilesIn(path)) : [path];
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

/** Checks tree files, and those in and below folders, one at a time. It throws no `LoadError`. */
export function* checkFiles(
  paths: readonly string[],
  options: CheckOptions & SearchOptions = {},
): Generator<FileCheck> {
  const workspace = new Workspace(options);
  let survey: Set<string> | undefined;
  const needed = () => (survey ??= treesNeededIn([...paths, ...(options.with ?? [])], workspace));
  const said = new Set<string>();
  for (const path of paths) {
    const { files, diagnostics } = listFiles(path, workspace);
    if (diagnostics.length > 0) yield { file: path, nodes: 0, diagnostics };
    for (const file of files) yield { file, ...checkRead(() => workspace.describe(file), options, needed, said) };
  }
}
