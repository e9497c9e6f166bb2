import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

export const PROJECT_FILE = "tickwood.json";

/** The nearest of a folder and those above it that holds `name`. */
export function folderHolding(name: string, start: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** The project file of a folder, as a path from the working folder. */
export function findProject(start = "."): string | undefined {
  const folder = folderHolding(PROJECT_FILE, start);
  return folder && relative(".", join(folder, PROJECT_FILE));
}

/** The way from a folder to a path, as files and reports spell it on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/") || ".";
}
