import { closeSync, openSync, readSync, statSync } from "node:fs";

/** A file's first bytes as text, which tell its format. */
export function startOfFile(path: string): string {
  // Opening a pipe would wait for its writer.
  if (!statSync(path).isFile()) throw new Error("It is not a regular file.");
  const file = openSync(path, "r");
  try {
    const first = Buffer.alloc(64);
    return new TextDecoder().decode(first.subarray(0, readSync(file, first)));
  } finally {
    closeSync(file);
  }
}
