import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { attempt, type Diagnostic, refuse } from "../../model/diagnostic.ts";
import { MAX_BYTES, MAX_DEPTH } from "../../model/limits.ts";
import { listOf } from "../../model/suggest.ts";
import type { Include, TreeFile } from "../../xml/tree-file.ts";
import { onDisk } from "./read-text.ts";

/** What following includes needs from its caller. */
export interface IncludeReader {
  /** Folders that hold ROS packages. */
  readonly packagePaths: readonly string[];
  realPath(path: string, at?: Include): string;
  read(path: string, at: Include, includer: TreeFile): TreeFile;
}

export function packageFolders(name: string, packagePaths: readonly string[]): string[] {
  const prefixes = (process.env.AMENT_PREFIX_PATH ?? "").split(delimiter).filter(Boolean);
  return [
    ...packagePaths.flatMap((path) => [
      join(path, name),
      join(path, "share", name),
      ...(basename(resolve(path)) === name ? [path] : []),
    ]),
    ...prefixes.map((prefix) => join(prefix, "share", name)),
  ];
}

/** A path into `install/…/share/PACKAGE/` exists only after a build. Its source lies in the includer's own package. */
function sourceOfInstalled(path: string, home: string): string | undefined {
  const [, name, rest] = /(?:^|\/)install\/(?:[^/]+\/)?share\/([^/]+)\/(.+)$/.exec(path) ?? [];
  for (
    let folder = home;
    rest !== undefined && resolve(folder) !== resolve(folder, "..");
    folder = join(folder, "..")
  ) {
    const manifest = join(folder, "package.xml");
    if (!existsSync(manifest)) continue;
    const isOwn = onDisk(manifest, {}, () => readFileSync(manifest, "utf8")).includes(`<name>${name}</name>`);
    return isOwn ? join(folder, rest) : undefined;
  }
  return undefined;
}

/** The path that an include means. Throws a `LoadError` if its package is not found. */
export function locateInclude(include: Include, includer: TreeFile, packagePaths: readonly string[]): string {
  const { rosPackage } = include;
  // Groot2 on Windows writes backslashes.
  const path = include.path.replaceAll("\\", "/");
  if (isAbsolute(path) || !rosPackage) {
    const home = dirname(includer.source.name);
    const written = isAbsolute(path) ? path : join(home, path);
    return existsSync(written) ? written : (sourceOfInstalled(path, home) ?? written);
  }
  const candidates = packageFolders(rosPackage, packagePaths)
    .filter(existsSync)
    .map((folder) => join(folder, path));
  if (candidates.length > 0) return candidates.find(existsSync) ?? candidates[0];
  const searched = packagePaths.length > 0 ? ` or in ${listOf(packagePaths)}` : "";
  refuse(
    "missing-include",
    include,
    `Cannot include ${path}: the ROS package "${rosPackage}" is not on AMENT_PREFIX_PATH${searched}. Source its workspace, or name the folder that holds it with --package-path or, in code, the option \`packagePaths\`.`,
  );
}

/** The files that `entry` includes, however indirectly, each once. What cannot be followed goes to `problems`. */
export function followIncludes(entry: TreeFile, reader: IncludeReader, problems: Diagnostic[]): TreeFile[] {
  if (entry.includes.length === 0) return [];
  const found: TreeFile[] = [];
  const entryPath = reader.realPath(entry.source.name);
  const seen = new Set([entryPath]);
  /** The files that are being followed, by their real paths. */
  const chain = new Map([[entryPath, entry.source.name]]);
  let bytes = Buffer.byteLength(entry.source.text);

  function follow(include: Include, includer: TreeFile): void {
    const path = locateInclude(include, includer, reader.packagePaths);
    const real = reader.realPath(path, include);
    if (chain.has(real)) {
      const cycle = [...chain.values(), path].slice([...chain.keys()].indexOf(real));
      refuse(
        "recursive-include",
        include,
        `A file includes itself: ${cycle.join(" → ")}. Remove one of these includes.`,
      );
    }
    if (seen.has(real)) return;
    seen.add(real);
    if (chain.size > MAX_DEPTH)
      refuse("too-deep", include, `Includes are nested deeper than the limit of ${MAX_DEPTH}.`);
    bytes += statSync(real, { throwIfNoEntry: false })?.size ?? 0;
    if (bytes > MAX_BYTES) {
      refuse("too-large", include, `With ${path}, the file and its includes are larger than the limit of 32 MB.`);
    }
    const file = reader.read(path, include, includer);
    found.push(file);
    chain.set(real, path);
    followAll(file);
    chain.delete(real);
  }

  function followAll(file: TreeFile): void {
    for (const include of file.includes) if (bytes <= MAX_BYTES) attempt(problems, () => follow(include, file));
  }

  followAll(entry);
  return found;
}
