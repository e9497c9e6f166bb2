import { statSync } from "node:fs";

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
  private readonly stamps = new Map<string, string>();

  /** A file that is known keeps its stamp, so a change during a load is not missed. */
  add(path: string): void {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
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
