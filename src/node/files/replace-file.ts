import { accessSync, chmodSync, constants, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { refuse } from "../../model/diagnostic.ts";
import { systemReason } from "./read-text.ts";

function swap(target: string, text: string): void {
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

/** Replaces a file in one step, so that no crash leaves half of it. A link to it stays a link. */
export function replaceFile(path: string, text: string): void {
  try {
    swap(realpathSync.native(path), text);
  } catch (error) {
    const fix = "See that the disk has room, and that the file and its folder are writable.";
    refuse("unwritable-file", {}, `Cannot write ${path}: ${systemReason(error)}. ${fix}`);
  }
}
