import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";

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

/** At most so many bytes from the start of an open file. */
export function firstBytesOf(file: number, most: number): Buffer {
  const first = Buffer.alloc(Math.min(most, fstatSync(file).size));
  return first.subarray(0, readSync(file, first, 0, first.length, 0));
}

/** An open file's first bytes as text, which tell its format. */
export const startOf = (file: number): string => new TextDecoder().decode(firstBytesOf(file, 64));

export const startOfFile = (path: string): string => withFile(path, startOf);
