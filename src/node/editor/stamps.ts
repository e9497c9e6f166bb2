import { statSync } from "node:fs";

/** The coarsest clock of a file system. Within it, a file can change again and keep its times. */
const GRAIN_MS = 2000;

/** Tells which files are worth reading again. */
export class Stamps {
  private readonly stamps = new Map<string, { readonly stamp: string; readonly isSure: boolean }>();

  /** Whether a file may have changed since the last call for it. */
  mayHaveChanged(path: string): boolean {
    const [before, now] = [this.stamps.get(path), stampOf(path)];
    this.stamps.set(path, now);
    return before?.stamp !== now.stamp || !before.isSure;
  }
}

function stampOf(path: string): { stamp: string; isSure: boolean } {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return { stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, isSure: Math.abs(Date.now() - ctimeMs) > GRAIN_MS };
  } catch {
    return { stamp: "missing", isSure: true };
  }
}
