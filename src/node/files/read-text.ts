import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Located } from "../../model/description.ts";
import { refuse } from "../../model/diagnostic.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { SourceFile } from "../../model/source.ts";

/** Why a call on the file system failed, in words. */
export function systemReason(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? "not a valid path";
}

/** Runs a call on the file system, and words its failure as a problem at `at`. */
export function onDisk<T>(path: string, at: Located, call: () => T): T {
  try {
    return call();
  } catch (error) {
    refuse(at.file ? "missing-include" : "unreadable-file", at, `Cannot read ${path}: ${systemReason(error)}.`);
  }
}

function refuseEncoding(path: string, text: string): never {
  const file = new SourceFile(path, text);
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?8)([\w-]+)/i.exec(text)?.[1];
  const name = text.includes("\0")
    ? "UTF-16 or UTF-32"
    : (declared ?? "another encoding, such as Latin-1 or Windows-1252");
  const at = { file, offset: file.text.indexOf("\uFFFD") };
  refuse("bad-encoding", at, `This file is in ${name}, not in UTF-8. Save it as UTF-8.`);
}

/**
 * The text of a UTF-8 file, with its byte-order mark if it has one. `at` is the place that asked for it. With
 * `takesAnyBytes`, each byte of another file is one character.
 */
export function readText(path: string, at: Located = {}, takesAnyBytes = false): string {
  const stats = onDisk(path, at, () => statSync(path));
  // A device or a pipe has no size to check, and may never end.
  if (!stats.isFile()) refuse("unreadable-file", at, `Cannot read ${path}: it is not a regular file.`);
  if (stats.size > MAX_BYTES) refuse("too-large", at, `${path} is larger than the limit of 32 MB.`);
  return textOfBytes(
    path,
    onDisk(path, at, () => readFileSync(path)),
    takesAnyBytes,
  );
}

/** As `readText`, for what has been read from `path`. */
export function textOfBytes(path: string, bytes: Buffer, takesAnyBytes = false): string {
  if (isUtf8(bytes)) return bytes.toString();
  return takesAnyBytes && !bytes.includes(0) ? bytes.toString("latin1") : refuseEncoding(path, bytes.toString());
}
