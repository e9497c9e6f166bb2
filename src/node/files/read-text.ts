import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { Located } from "../../model/description.ts";
import { refuse } from "../../model/diagnostic.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { SourceFile } from "../../model/source.ts";
import { messageOf } from "../../model/text.ts";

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
  return textOfBytes(path, readBytes(path, at), takesAnyBytes);
}

/** Throws a `LoadError` if the file cannot be read, or is too large. */
export function readBytes(path: string, at: Located = {}): Buffer {
  const stats = onDisk(path, at, () => statSync(path));
  // A device or a pipe has no size to check, and may never end.
  if (!stats.isFile()) {
    const problem = stats.isDirectory() ? "it is a folder. Name a file" : "it is not a regular file";
    refuse("unreadable-file", at, `Cannot read ${path}: ${problem}.`);
  }
  if (stats.size > MAX_BYTES) refuse("too-large", at, `${path} is larger than the limit of 32 MB.`);
  return onDisk(path, at, () => readFileSync(path));
}

/** As `readText`, for what has been read from `path`. */
export function textOfBytes(path: string, bytes: Buffer, takesAnyBytes = false): string {
  if (isUtf8(bytes)) return bytes.toString();
  return takesAnyBytes && !bytes.includes(0) ? bytes.toString("latin1") : refuseEncoding(path, bytes.toString());
}

/** The result of calls on the file system, or nothing if they fail. It is for files that the user did not ask for. */
export function quietly<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** The error for a log or a rosbag that cannot be opened. */
export function cannotOpen(path: string, cause: unknown): Error {
  const problem = (cause as NodeJS.ErrnoException).errno === undefined ? messageOf(cause) : `${systemReason(cause)}.`;
  return new Error(`Cannot open ${path}: ${problem.replace(/^(It|The)/, (word) => word.toLowerCase())}`, { cause });
}
