import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { addTo } from "../../model/collections.ts";
import { attempt } from "../../model/diagnostic.ts";
import type { Format } from "../../xml/detect-format.ts";
import { entriesIn, isFolder, isXmlFile } from "./folders.ts";
import { followIncludes } from "./includes.ts";
import { quietly, readBytes } from "./read-text.ts";
import type { Workspace } from "./workspace.ts";

/** A file that includes another, and the format in which it reads that one. */
export interface Inclusion {
  readonly includer: string;
  readonly format: Format;
}

function treeFilesBeside(folder: string): string[] {
  return entriesIn(folder).flatMap(({ name }) => (isXmlFile(name) ? join(folder, name) : []));
}

/**
 * Who includes whom, by the real path of the included file. It looks at `paths`, at the files in their folders and in
 * the folders above those, and at the `library`.
 */
export function findInclusions(
  paths: readonly string[],
  library: readonly string[],
  workspace: Workspace,
): Map<string, Inclusion[]> {
  const folders = new Set(paths.flatMap((path) => [dirname(path), join(dirname(path), "..")]));
  const candidates = [
    ...paths,
    ...[...folders].flatMap(treeFilesBeside),
    ...library.flatMap((path) => (isFolder(path) ? (attempt([], () => workspace.treeFilesIn(path)) ?? []) : path)),
  ];
  const readings = new Map<string, { readonly path: string; readonly formats: Map<string, Format> }>();
  for (const path of candidates) {
    const real = quietly(() => readBytes(path).includes("<include") && realpathSync.native(path));
    if (!real || readings.has(real)) continue;
    const files = attempt([], () => followIncludes(workspace.read(path), workspace, [])) ?? [];
    const formats = new Map(files.map(({ source, format }) => [realpathSync.native(source.name), format]));
    readings.set(real, { path, formats });
  }
  // A file that is itself included has the format of its own includer, whose reading goes through it.
  const included = new Set([...readings.values()].flatMap(({ formats }) => [...formats.keys()]));
  const inclusions = new Map<string, Inclusion[]>();
  for (const [real, { path, formats }] of readings) {
    for (const [file, format] of included.has(real) ? [] : formats) {
      addTo(inclusions, file, { includer: path, format });
    }
  }
  return inclusions;
}
