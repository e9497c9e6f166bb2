import { type FSWatcher, readdirSync, realpathSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { isFolder, isPassedOver, isWithin } from "../node/files/folders.ts";

/**
 * Tells of changes in files and folders that the client does not watch. On Linux, a recursive watch of Node.js would
 * take one for each file, also below node_modules.
 */
export class FolderWatch {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly onChange: (path: string) => void;
  private readonly onTrouble: (error: Error) => void;
  private tops: readonly string[] = [];
  private isCurrent = true;

  constructor(onChange: (path: string) => void, onTrouble: (error: Error) => void) {
    this.onChange = onChange;
    this.onTrouble = onTrouble;
  }

  /** Watches these, and no others. Gives whether any is new. */
  follow(tops: readonly string[]): boolean {
    const known = new Set(this.tops);
    const hasNew = tops.some((top) => !known.has(top));
    this.isCurrent &&= !hasNew && tops.length === this.tops.length;
    this.tops = tops;
    this.catchUp();
    return hasNew;
  }

  /** Watches the folders that have come. Call it before reading what has changed, so that no change falls between. */
  catchUp(): void {
    if (this.isCurrent) return;
    this.isCurrent = true;
    // A file that is saved may be replaced, so its folder is watched.
    const wanted = new Set(this.tops.map((top) => dirname(top)));
    for (const folder of wanted) this.add(folder);
    const seen = new Set<string>();
    for (const top of this.tops.filter(isFolder)) this.addFolders(top, wanted, seen);
    this.drop((folder) => !wanted.has(folder));
  }

  private addFolders(folder: string, wanted: Set<string>, seen: Set<string>): void {
    const real = this.attempt(() => realpathSync.native(folder));
    if (real === undefined || seen.size === seen.add(real).size) return;
    wanted.add(folder);
    this.add(folder);
    for (const entry of this.attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const path = join(folder, entry.name);
      if (!entry.isFile() && !isPassedOver(entry.name) && isFolder(path)) this.addFolders(path, wanted, seen);
    }
  }

  private add(folder: string): void {
    if (this.watchers.has(folder)) return;
    const watcher = this.attempt(() => watch(folder, (_, name) => this.hear(join(folder, name ?? ""))));
    if (watcher) this.watchers.set(folder, watcher.on("error", this.hear.bind(this, folder)));
  }

  private hear(path: string): void {
    if (!this.tops.some((top) => isWithin(path, top))) return;
    if (this.watchers.has(path) || isFolder(path)) {
      // The watcher of a folder that was removed hears nothing of the next one of that name.
      this.drop((folder) => isWithin(folder, path));
      this.isCurrent = false;
    }
    this.onChange(path);
  }

  private drop(isUnwanted: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.watchers) {
      if (isUnwanted(folder) && this.watchers.delete(folder)) watcher.close();
    }
  }

  private attempt<T>(call: () => T): T | undefined {
    try {
      return call();
    } catch (error) {
      if (!/^(ENOENT|ENOTDIR|EACCES|EPERM)$/.test(Object(error).code)) this.onTrouble(error as Error);
      return undefined;
    }
  }
}
