import { type FSWatcher, readdirSync, watch } from "node:fs";
import { dirname, join } from "node:path";
import { isWithin, realPathOf } from "../node/editor/tree-folder.ts";
import { isFolder } from "../node/files/folders.ts";

/** No project looks into these. */
export const isPassedOver = (name: string): boolean => name.startsWith(".") || name === "node_modules";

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

  /** Watches these, and no others. Call it again after a change, for the folders that came. */
  follow(tops: readonly string[]): void {
    if (this.isCurrent && tops.join("\0") === this.tops.join("\0")) return;
    this.tops = tops;
    this.isCurrent = true;
    // A file that is saved may be replaced, so its folder is watched.
    const wanted = new Set(tops.map((top) => dirname(top)));
    const seen = new Set<string>();
    for (const top of tops.filter(isFolder)) this.addFolders(top, wanted, seen);
    this.drop((folder) => !wanted.has(folder));
    for (const folder of wanted) this.add(folder);
  }

  private addFolders(folder: string, wanted: Set<string>, seen: Set<string>): void {
    if (seen.size === seen.add(realPathOf(folder)).size) return;
    wanted.add(folder);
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
