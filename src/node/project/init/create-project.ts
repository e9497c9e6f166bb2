import { lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "../../../model/diagnostic.ts";
import { isFolder } from "../../files/folders.ts";
import { systemReason } from "../../files/read-text.ts";
import { PROJECT_FILE } from "../paths.ts";
import type { ProjectFile } from "../schema.ts";

/** Where the project file of a folder would go. Throws a `LoadError` if that place is taken, or there is no such folder. */
export function newProjectPath(folder: string): string {
  if (!isFolder(folder)) refuse("unreadable-file", {}, `There is no folder ${folder}.`);
  const path = join(folder, PROJECT_FILE);
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) return path;
  refuse("unwritable-file", {}, `${path} exists already. Edit it, or add --print to see a new guess.`);
}

export const projectText = (fields: ProjectFile): string => `${JSON.stringify(fields, undefined, 2)}\n`;

/** It never writes over a file. */
export function createProject(path: string, fields: ProjectFile): void {
  try {
    writeFileSync(path, projectText(fields), { flag: "wx" });
  } catch (error) {
    refuse("unwritable-file", {}, `Cannot write ${path}: ${systemReason(error)}.`);
  }
}
