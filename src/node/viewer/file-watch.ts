import { statSync } from "node:fs";
import { attempt } from "../../model/diagnostic.ts";
import { isFolder, xmlFilesIn } from "../files/folders.ts";
import { locateInclude } from "../files/includes.ts";
import type { Workspace } from "../files/workspace.ts";

/** The files that a tree file depends on, whether or not they are there and can be read. */
export interface Sources {
  /** The file, those of `with`, and all that they include. */
  readonly named: readonly string[];
  /** What the folders of `with` hold. */
  readonly library: readonly string[];
}

export function sourcesOf(file: string, workspace: Workspace): Sources {
  const { libraryPaths, packagePaths } = workspace;
  const paths = [file, ...libraryPaths.filter((path) => !isFolder(path))];
  const named = new Map(paths.map((path) => [workspace.realPath(path), path]));
  // A map visits what is added while it is being walked.
  for (const path of named.values()) {
    const includer = attempt([], () => workspace.read(path));
    for (const include of includer?.includes ?? []) {
      const found = includer && attempt([], () => locateInclude(include, includer, packagePaths));
      if (found !== undefined) named.set(workspace.realPath(found), found);
    }
  }
  const library = libraryPaths.filter(isFolder).flatMap((folder) => attempt([], () => xmlFilesIn(folder)) ?? []);
  return { named: [...named.values()], library };
}

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "missing";
  }
}

/**
 * Notices that files have changed. It polls, since that also works while a breakpoint blocks the event loop, and
 * however an editor saves.
 */
export class FileWatch {
  private stamps = new Map<string, string>();

  /** Watches these files and no others. One that is known keeps its stamp, so a change during a load is not missed. */
  watch(paths: readonly string[]): { hasNew: boolean } {
    const known = this.stamps;
    this.stamps = new Map([...new Set(paths)].map((path) => [path, known.get(path) ?? stampOf(path)]));
    return { hasNew: paths.some((path) => !known.has(path)) };
  }

  /** Whether any file has changed since the last call. */
  poll(): boolean {
    let hasChanged = false;
    for (const [path, before] of this.stamps) {
      const stamp = stampOf(path);
      this.stamps.set(path, stamp);
      hasChanged ||= stamp !== before;
    }
    return hasChanged;
  }
}
