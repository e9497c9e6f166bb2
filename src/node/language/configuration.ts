import { dirname, join, resolve } from "node:path";
import type { CheckOptions } from "../../check/check.ts";
import { type Diagnostic, diagnostic, LoadError } from "../../model/diagnostic.ts";
import { messageOf } from "../../model/text.ts";
import { readCppModels } from "../cpp/read-cpp.ts";
import { isFolder } from "../files/folders.ts";
import type { Workspace } from "../files/workspace.ts";
import { findProject, PROJECT_FILE } from "../project/paths.ts";
import { BAD_PROJECT, type Project, readProject } from "../project/project.ts";
import { type Settings, settingsOf, treePathsOf } from "../project/settings.ts";
import { prepareCheck } from "../setup/check-options.ts";
import { importNodes } from "../setup/node-modules.ts";
import { type Setup, withCode } from "../setup/reading-options.ts";
import { editionOf } from "./module-editions.ts";
import { moduleFiles } from "./module-files.ts";

/** These override the project's settings, as the flags of `check` do. */
export interface OpenOptions extends Settings {
  /** The project file, if not the nearest `tickwood.json` from the folder upward; `false` for none. */
  readonly project?: string | false;
  /** Whether to load the project's `nodes` modules, which runs its code. Those in these options are always loaded. */
  readonly isTrusted?: boolean;
}

/** All that is read once, and not at each keystroke. Its paths are absolute. */
export interface Configuration {
  /** That of the project file, or else the one that was opened. */
  readonly folder: string;
  readonly project: Project | undefined;
  /** Where the project file is, or would be. */
  readonly projectPath: string;
  /** The files and folders of the project's own trees. */
  readonly treePaths: readonly string[];
  /** The C++ as it is set, and every file of the `nodes` modules. What could not be read is here too. */
  readonly codePaths: { readonly cpp: readonly string[]; readonly modules: readonly string[] };
  /** Without what could not be read. */
  readonly setup: Setup;
  readonly workspace: Workspace;
  readonly checking: CheckOptions;
  /** What could not be read, so that the findings of every file may be wrong. */
  readonly problems: readonly Diagnostic[];
}

const absolute = (paths: readonly string[] | undefined) => paths?.map((path) => resolve(path));

/** What `step` gives, unless it fails. Its faults then go to `problems`. */
async function tolerate<T>(problems: Diagnostic[], code: string, step: () => Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    problems.push(
      ...(error instanceof LoadError ? error.diagnostics : [diagnostic("error", code, {}, messageOf(error))]),
    );
    return undefined;
  }
}

/** Those of the modules that may be loaded, and can be. */
async function loadModules(paths: readonly string[], options: OpenOptions, problems: Diagnostic[]) {
  const allowed = paths.filter((path) => options.isTrusted || absolute(options.nodes)?.includes(path));
  for (const path of paths.filter((each) => !allowed.includes(each))) {
    const message = `The nodes of ${path} are not known, because loading it would run the project's code. To load it, trust this folder in your editor.`;
    problems.push(diagnostic("warning", "untrusted-nodes", {}, message));
  }
  const files = moduleFiles(allowed);
  const edition = files.length > 0 ? editionOf(files) : undefined;
  const nodes: string[] = [];
  for (const path of allowed)
    if (await tolerate(problems, "bad-nodes", () => importNodes([...nodes, path], edition))) nodes.push(path);
  return { nodes, edition, modules: [...new Set([...allowed, ...files.map(({ name }) => name)])] };
}

/**
 * Reads a folder's settings, with the C++ and the modules that they name. It never throws for a fault in those. While
 * the project file is broken, the one from `before` stays in force. The C++ from `before` is kept if `keepsCode`.
 */
export async function configure(
  opened: string,
  options: OpenOptions,
  before?: Configuration,
  keepsCode = false,
): Promise<Configuration> {
  const problems: Diagnostic[] = [];
  const found = options.project ?? findProject(opened);
  const projectPath = resolve(found && !isFolder(found) ? found : join(found || opened, PROJECT_FILE));
  const project = found
    ? ((await tolerate(problems, BAD_PROJECT, () => readProject(projectPath))) ?? before?.project)
    : undefined;
  const treePaths = absolute(project && treePathsOf(project)) ?? [opened];
  const settings = project ? settingsOf(project, options) : { ...options, with: [...(options.with ?? []), opened] };
  const { modules, ...loaded } = await loadModules(absolute(settings.nodes) ?? [], options, problems);
  const codePaths = { cpp: absolute(settings.cpp) ?? [], modules };
  let setup: Setup = {
    ...settings,
    with: [...new Set(absolute(settings.with))],
    cpp: absolute(settings.cpp),
    ...loaded,
  };
  if (codePaths.cpp.length > 0) {
    const kept = keepsCode && before?.codePaths.cpp.join("\0") === codePaths.cpp.join("\0") && before.setup.code;
    const code = kept || (await tolerate(problems, "bad-cpp", () => readCppModels(codePaths.cpp)));
    if (code !== undefined) setup = withCode(setup, code);
    if (code?.models.length === 0)
      problems.push(diagnostic("warning", "bad-cpp", {}, "No node was found in the C++. Check the folders of --cpp."));
  }
  const folder = project ? dirname(project.path) : opened;
  return { folder, project, projectPath, treePaths, codePaths, setup, problems, ...(await prepareCheck(setup)) };
}
