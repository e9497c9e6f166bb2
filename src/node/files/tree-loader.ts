import { existsSync } from "node:fs";
import type { Blueprint } from "../../compile/blueprint.ts";
import { attempt } from "../../model/diagnostic.ts";
import { listOf } from "../../model/suggest.ts";
import { isFolder } from "./folders.ts";
import { packageFolders } from "./includes.ts";
import { type LoadFileOptions, loadFile } from "./load-file.ts";
import { Workspace } from "./workspace.ts";

const PACKAGE_SHARE = /\$\(find-pkg-share\s+([\w-]+)\s*\)/g;

function expand(path: string, packagePaths: readonly string[]): string {
  return path.replace(PACKAGE_SHARE, (_, name) => {
    const folder = packageFolders(name, packagePaths).find(existsSync);
    if (folder !== undefined) return folder;
    const mend = "Source its workspace, or name the folder that holds it with --package-path";
    throw new Error(`Cannot find ${path}: the ROS package "${name}" is not on AMENT_PREFIX_PATH. ${mend}.`);
  });
}

function fileWithTree(id: string, folders: readonly string[]): string {
  const workspace = new Workspace({});
  const holdsIt = (path: string) => attempt([], () => workspace.read(path))?.trees.some((tree) => tree.id === id);
  const file = folders.flatMap((folder) => workspace.treeFilesIn(folder)).find(holdsIt);
  if (file !== undefined) return file;
  throw new Error(`There is no file "${id}", and no tree with that ID in ${listOf(folders)}.`);
}

/**
 * Makes the function that loads a tree by the name that a navigator's goal gives: the path of a file, or the ID of a
 * tree in the folders of `with`. Paths may hold `$(find-pkg-share PACKAGE)`, as those of Nav2's parameters do.
 */
export function treeLoader(options: LoadFileOptions = {}): (name: string) => Blueprint<never> {
  const { packagePaths = [] } = options;
  return (name) => {
    const library = (options.with ?? []).map((path) => expand(path, packagePaths));
    const path = expand(name, packagePaths);
    const folders = library.filter(isFolder);
    const isId = folders.length > 0 && !path.endsWith(".xml") && !existsSync(path);
    const file = isId ? fileWithTree(name, folders) : path;
    return loadFile(file, { ...options, with: library, tree: isId ? name : undefined });
  };
}
