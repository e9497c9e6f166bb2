import { resolve } from "node:path";
import { type CheckOptions, checkRead } from "../../check/check.ts";
import { treesNeededBy } from "../../check/unused-trees.ts";
import { attempt, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { FileCheck } from "../files/check-files.ts";
import { type Finding, findingOf } from "./finding.ts";
import type { Project } from "./project.ts";
import type { ProjectWorkspace } from "./project-workspace.ts";

/** The trees that the files at these paths take from others. */
function treesNeededIn(paths: readonly string[], workspace: ProjectWorkspace): Set<string> {
  const files = new Set(paths.flatMap((path) => attempt([], () => workspace.treeFilesAt(path)) ?? []));
  const read = [...files].flatMap((path) => attempt([], () => workspace.glance(path)) ?? []);
  return new Set(read.flatMap(({ trees, main }) => treesNeededBy(trees, main)));
}

/** A tree that has an entry is one that the program runs, and gives keys to. */
function optionsFor(file: string, options: CheckOptions, project: Project | undefined): CheckOptions {
  const { verify = [], declare } = project?.fields ?? {};
  const entries = verify.filter((entry) => resolve(project?.resolve(entry.file) ?? "") === resolve(file));
  const given = [options.given, declare?.fixed, ...entries.flatMap((entry) => [entry.given, entry.fixed])];
  const mainTrees = entries.flatMap(({ tree }) => tree ?? []);
  return { ...options, given: given.flatMap((keys) => keys ?? []), mainTrees };
}

/** Checks the tree files at some paths, each once and with what the project says of it. It throws no `LoadError`. */
export function checkPaths(
  paths: readonly string[],
  workspace: ProjectWorkspace,
  options: CheckOptions,
  project?: Project,
): FileCheck[] {
  const results = new Map<string, FileCheck>();
  const said = new Set<string>();
  let survey: Set<string> | undefined;
  const needed = () => (survey ??= treesNeededIn([...paths, ...workspace.further], workspace));
  for (const path of paths) {
    const diagnostics: Diagnostic[] = [];
    const files = attempt(diagnostics, () => workspace.treeFilesAt(path));
    if (files?.length === 0) {
      diagnostics.push(diagnostic("error", "unreadable-file", {}, `There is no tree file in ${path}.`));
    }
    if (diagnostics.length > 0) results.set(resolve(path), { file: path, nodes: 0, diagnostics });
    for (const file of files ?? []) {
      if (results.has(resolve(file))) continue;
      results.set(resolve(file), {
        file,
        ...checkRead(() => workspace.describe(file), optionsFor(file, options, project), needed, said),
      });
    }
  }
  return [...results.values()];
}

/** What is the same for a problem, from whichever file it is met. */
export function spotOf({ file, line, column, code }: Diagnostic, metFrom: string): string {
  return `${resolve(file ?? metFrom)}:${line}:${column}:${code}`;
}

/** Files that share a subtree share its problems. Each is kept once, and as an error if it is one for any of them. */
export function distinctFindings(results: readonly Pick<FileCheck, "file" | "diagnostics">[]): Finding[] {
  const spots = new Map<string, { readonly from: object; readonly findings: Finding[] }>();
  for (const result of results) {
    for (const found of result.diagnostics) {
      const spot = spotOf(found, result.file);
      const earlier = spots.get(spot);
      const isWorse = found.severity === "error" && earlier?.findings[0].diagnostic.severity === "warning";
      // One place may have several problems of a code, as for each key that a SubTree does not pass.
      if (earlier?.from === result) earlier.findings.push(findingOf(found, result.file));
      else if (!earlier || isWorse) spots.set(spot, { from: result, findings: [findingOf(found, result.file)] });
    }
  }
  return [...spots.values()].flatMap(({ findings }) => findings);
}
