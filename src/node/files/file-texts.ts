import { existsSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Located } from "../../model/description.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { isFile, isXmlFile, realPathOf, xmlFilesIn } from "./folders.ts";
import { onDisk, quietly, readText } from "./read-text.ts";
import { firstBytesOf, withFile } from "./start-of-file.ts";

const SIGNS = ["<BehaviorTree", "<TreeNodesModel", "BTCPP_format"];

/** Whether a file is worth parsing. Robots' folders are full of other XML: manifests, launch files, meshes. */
export function mayHoldTrees(path: string): boolean {
  const bytes = quietly(() => withFile(path, (file) => firstBytesOf(file, MAX_BYTES)));
  // A file that cannot be read is kept, so that its reader says why.
  if (bytes === undefined) return isFile(path);
  return SIGNS.some((sign) => bytes.includes(sign) || bytes.includes(sign, 0, "utf16le"));
}

/** The files on disk, with unsaved texts in the place of some. It remembers what it has looked up. */
export class FileTexts {
  private readonly isExcluded: ((path: string) => boolean) | undefined;
  private readonly takesAnyBytes: boolean;
  /** By identity. */
  private readonly unsaved = new Map<string, string>();
  private readonly identities = new Map<string, string>();
  private readonly holdings = new Map<string, boolean>();
  private readonly listings = new Map<string, string[]>();

  constructor(isExcluded: ((path: string) => boolean) | undefined, takesAnyBytes: boolean) {
    this.isExcluded = isExcluded;
    this.takesAnyBytes = takesAnyBytes;
  }

  /** What is the same for every path to one file, even if that is not there. */
  identityOf(path: string): string {
    const identity = this.identities.get(path) ?? realPathOf(path);
    this.identities.set(path, identity);
    return identity;
  }

  /** The same, but it throws a `LoadError` if a file that is asked for `at` some place is not there. */
  realPath(path: string, at?: Located): string {
    if (at !== undefined && this.unsavedAt(path) === undefined) onDisk(path, at, () => statSync(path));
    return this.identityOf(path);
  }

  read(path: string, at?: Located): string {
    return this.unsavedAt(path) ?? readText(path, at, this.takesAnyBytes);
  }

  treeFilesIn(folder: string): string[] {
    const files =
      this.listings.get(folder) ??
      [...xmlFilesIn(folder), ...this.newFilesIn(folder)].filter(
        (file) => !this.isExcluded?.(file) && this.holdsTrees(file),
      );
    this.listings.set(folder, files);
    return files;
  }

  holdsTrees(path: string): boolean {
    const text = this.unsavedAt(path);
    if (text !== undefined) return SIGNS.some((sign) => text.includes(sign));
    const holds = this.holdings.get(path) ?? mayHoldTrees(path);
    this.holdings.set(path, holds);
    return holds;
  }

  set(path: string, text: string | undefined): void {
    const held = this.holdsTrees(path);
    if (text === undefined) this.unsaved.delete(this.identityOf(path));
    else this.unsaved.set(this.identityOf(path), text);
    if (this.holdsTrees(path) !== held) this.listings.clear();
  }

  /** Makes a test for the paths that are one of these, or lie below one. */
  within(paths: readonly string[]): (path: string) => boolean {
    const tops = paths.flatMap((path) => [resolve(path), this.identityOf(path)]);
    const isWithin = (path: string) => tops.some((top) => path === top || path.startsWith(top + sep));
    return (path) => isWithin(path) || isWithin(this.identityOf(path));
  }

  forget(paths: readonly string[]): void {
    const isAffected = this.within(paths);
    for (const known of [this.holdings, this.identities]) {
      for (const path of [...known.keys()].filter(isAffected)) known.delete(path);
    }
    this.listings.clear();
  }

  private unsavedAt(path: string): string | undefined {
    return this.unsaved.size === 0 ? undefined : this.unsaved.get(this.identityOf(path));
  }

  /** The unsaved files below a folder that are not on disk. */
  private newFilesIn(folder: string): string[] {
    const top = this.identityOf(folder) + sep;
    const files = [...this.unsaved.keys()].filter((path) => path.startsWith(top) && isXmlFile(path));
    return files.filter((path) => !existsSync(path)).map((path) => join(folder, path.slice(top.length)));
  }
}
