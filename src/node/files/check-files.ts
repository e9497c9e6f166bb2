import { type CheckOptions, type CheckResult, checkRead } from "../../check/check.ts";
import { attempt, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { isFolder } from "./folders.ts";
import { type SearchOptions, Workspace } from "./workspace.ts";

/** What a check found in the file at `file`. */
export interface FileCheck extends CheckResult {
  readonly file: string;
}

/** Checks tree files, and those in and below folders, one at a time. It throws no `LoadError`. */
export function* checkFiles(
  paths: readonly string[],
  options: CheckOptions & SearchOptions = {},
): Generator<FileCheck> {
  const workspace = new Workspace(options);
  for (const path of paths) {
    const diagnostics: Diagnostic[] = [];
    const files = isFolder(path) ? attempt(diagnostics, () => workspace.treeFilesIn(path)) : [path];
    if (files?.length === 0)
      diagnostics.push(diagnostic("error", "unreadable-file", {}, `There is no tree file in ${path}.`));
    if (diagnostics.length > 0) yield { file: path, nodes: 0, diagnostics };
    for (const file of files ?? []) yield { file, ...checkRead(() => workspace.describe(file), options) };
  }
}
