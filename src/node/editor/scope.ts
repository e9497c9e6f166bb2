import { existsSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { isFolder, isWithin, isXmlFile, realPathOf } from "../files/folders.ts";
import { findProject, portablePath } from "../project/paths.ts";
import { type Project, readProject } from "../project/project.ts";
import { settingsOf, treePathsOf } from "../project/settings.ts";
import { UsageError } from "../setup/usage-error.ts";
import { holdsTrees, isBlank, TreeFolder } from "./tree-folder.ts";

/** What a command line lets the editor write. */
export interface Scope {
  readonly folder: TreeFolder;
  readonly wanted: string | undefined;
  /** The project file, or `false` for none. */
  readonly project: string | false;
}

/** A `tickwood.json` that merely lies somewhere above a file does not open all that is below it. */
function isOwnFile(file: string, project: Project): boolean {
  const { with: library = [], isExcluded } = settingsOf(project);
  const tops = [...treePathsOf(project), ...library].map(realPathOf);
  const isListed = tops.some((top) => isWithin(file, top) || dirname(top) === dirname(file));
  return isListed && isWithin(file, realPathOf(project.folder)) && !isExcluded?.(file);
}

function checkFile(named: string, wanted: string, folder: TreeFolder): void {
  if (!isXmlFile(wanted)) {
    const hint = extname(named) === "" ? ` To begin a new file, give ${named}.xml.` : "";
    throw new UsageError(`${named} is not a folder, and its name does not end in .xml or .btproj.${hint}`);
  }
  if (!existsSync(named)) return;
  const text = folder.read(wanted);
  if (text === undefined) throw new UsageError(`Cannot read ${named}. It must be a readable file of at most 32 MB.`);
  if (!isBlank(text) && !holdsTrees(text))
    throw new UsageError(`${named} is not a tree file, so the editor does not open it.`);
}

/**
 * A folder that is named is all that may be written. A file brings its project's folder if it is one of that project's
 * files, and else its own. With neither, it is the project's folder, or the working folder.
 */
export async function scopeOf(named: string | undefined, given: string | false | undefined): Promise<Scope> {
  const path = realPathOf(resolve(named ?? "."));
  const found = given ?? findProject(path) ?? findProject() ?? false;
  const project = found === false ? undefined : await readProject(found);
  const home = project && realPathOf(project.folder);
  const scope = { wanted: undefined, project: project !== undefined && resolve(project.path) };
  if (named === undefined) return { ...scope, folder: new TreeFolder(home ?? path) };
  if (isFolder(path)) return { ...scope, folder: new TreeFolder(path) };
  const root = project && home && isOwnFile(path, project) ? home : dirname(path);
  const [folder, wanted] = [new TreeFolder(root), portablePath(root, path)];
  checkFile(named, wanted, folder);
  if (!isFolder(root)) throw new UsageError(`There is no folder ${dirname(named)}. Make it first.`);
  return { ...scope, folder, wanted };
}
