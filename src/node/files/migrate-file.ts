import { accessSync, chmodSync, constants, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type CheckOptions, checkDescription } from "../../check/check.ts";
import type { TreeDescription } from "../../model/description.ts";
import { LoadError, refuse } from "../../model/diagnostic.ts";
import { descend } from "../../model/walk.ts";
import { migrateXml } from "../../xml/migrate.ts";
import { readText } from "./read-text.ts";
import { type SearchOptions, Workspace } from "./workspace.ts";

/** Replaces a file in one step, so that no crash leaves half of it. A link to it stays a link. */
function replaceFile(path: string, text: string): void {
  const target = realpathSync.native(path);
  const temporary = `${target}.${process.pid}.tmp`;
  // Renaming would get around a file's being read-only.
  accessSync(target, constants.W_OK);
  try {
    writeFileSync(temporary, text, { flush: true });
    chmodSync(temporary, statSync(target).mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function outline({ root }: TreeDescription): string {
  return JSON.stringify(
    descend(root).map(({ id, attributes }) => [id, attributes.map(({ name, value }) => [name, value])]),
  );
}

/** An included file that shows no format takes its includer's, so it would change its meaning along with that. */
function checkIncludes(path: string, migrated: string, workspace: Workspace): void {
  const [asFormat3, asFormat4] = [workspace.describe(path, readText(path), 3), workspace.describe(path, migrated)];
  for (const [id, tree] of asFormat3.trees) {
    const after = asFormat4.trees.get(id);
    if (!tree.file || !asFormat3.included?.includes(tree.file) || (after && outline(after) === outline(tree))) continue;
    refuse(
      "ambiguous-format",
      tree,
      `This file declares no format, and would be read as format 4 once ${path} is. Migrate it first.`,
    );
  }
}

/**
 * Rewrites a tree file in format 4, and returns whether that changed it. If the result does not load, this throws its
 * `LoadError` and leaves the file as it was. Nodes need no definitions.
 */
export function migrateFile(
  path: string,
  options: Pick<CheckOptions, "nodes" | "enums"> & SearchOptions = {},
): boolean {
  const text = readText(path);
  const migrated = migrateXml(text, { file: path, nodes: options.nodes });
  if (migrated === text) return false;
  const workspace = new Workspace(options);
  const { diagnostics } = checkDescription(workspace.describe(path, migrated), options);
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new LoadError(errors);
  checkIncludes(path, migrated, workspace);
  replaceFile(path, migrated);
  return true;
}
