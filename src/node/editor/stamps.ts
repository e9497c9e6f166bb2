import { statSync } from "node:fs";

/** The coarsest clock of a file system. Within it, a file can change again and keep its times. */
const GRAIN_MS = 2000;
const MISSING = { stamp: "missing", isSure: true };

/** Tells which files are worth reading again. */
export class Stamps {
  private readonly stamps = new Map<string, { readonly stamp: string; readonly isSure: boolean }>();

  /** How a file stands to what it was at the last call for it. Before the first, it was not there. */
  compare(path: string): "changed" | "unsure" | "same" {
    const [before, now] = [this.stamps.get(path) ?? MISSING, stampOf(path)];
    this.stamps.set(path, now);
    return before.stamp !== now.stamp ? "changed" : before.isSure ? "same" : "unsure";
  }
}

function stampOf(path: string): { stamp: string; isSure: boolean } {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return { stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`, isSure: Math.abs(Date.now() - ctimeMs) > GRAIN_MS };
  } catch {
    return MISSING;
  }
}
