import { closeSync, openSync, readSync, statSync } from "node:fs";

export function withFile<T>(path: string, use: (file: number) => T): T {
  // Opening a pipe would wait for its writer.
  if (!statSync(path).isFile()) throw new Error("It is not a regular file.");
  const file = openSync(path, "r");
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** An open file's first bytes as text, which tell its format. */
export function startOf(file: number): string {
  const first = Buffer.alloc(64);
  return new TextDecoder().decode(first.subarray(0, readSync(file, first, 0, first.length, 0)));
}

export const startOfFile = (path: string): string => withFile(path, startOf);
