import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { LoadError, refuse } from "../../model/diagnostic.ts";
import { systemReason } from "./read-text.ts";

const ANY_WRITE = 0o222;

export function refuseWriting(path: string, reason: string): never {
  const fix = "Check that the disk is not full, and that you may write the file and its folder.";
  refuse("unwritable-file", {}, `Cannot write ${path}: ${reason}. ${fix}`);
}

/** Replaces a file in one step, so that no crash leaves half of it. A link to it stays a link. `lastCheck` may refuse. */
export function replaceFile(path: string, content: string | Uint8Array, lastCheck?: () => void): void {
  try {
    const target = realpathSync.native(path);
    // The global is loaded on first use. An import would slow the start of commands that write nothing.
    const temporary = join(dirname(target), `.${crypto.randomUUID()}.tmp`);
    const { mode, uid, gid } = statSync(target);
    // Renaming would get around a file's being read-only.
    if ((mode & ANY_WRITE) === 0) refuseWriting(path, "permission denied");
    accessSync(target, constants.W_OK);
    try {
      writeFileSync(temporary, content, { flush: true, flag: "wx", mode });
      // As root in a container, this would take the user's file from them.
      const made = statSync(temporary);
      if (process.getuid?.() === 0 && (made.uid !== uid || made.gid !== gid)) chownSync(temporary, uid, gid);
      chmodSync(temporary, mode);
      lastCheck?.();
      renameSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    if (error instanceof LoadError) throw error;
    refuseWriting(path, systemReason(error));
  }
}
