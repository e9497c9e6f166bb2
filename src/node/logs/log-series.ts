import { accessSync, constants, existsSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { build } from "../../compile/build.ts";
import { AlwaysSuccess } from "../../nodes/always.ts";
import type { Tree } from "../../run/tree.ts";
import { systemReason } from "../files/read-text.ts";
import { type FileLogger, recordToFile } from "./file-logger.ts";
import { planLog } from "./log-formats.ts";

/**
 * Makes the function that records one tree after another, each to the next free file of `trip-1.twlog`, `trip-2.twlog`
 * and so on for `trip.twlog`. What would keep that from working is thrown now, and not at the first tree.
 */
export function logSeries(path: string): (tree: Tree) => FileLogger {
  planLog(path, build(AlwaysSuccess()));
  try {
    accessSync(`${dirname(resolve(path))}/`, constants.W_OK);
  } catch (cause) {
    throw new Error(`Cannot record to ${path}: ${systemReason(cause)}.`, { cause });
  }
  const extension = extname(path);
  let count = 0;
  return (tree) => {
    let next: string;
    do next = `${path.slice(0, -extension.length)}-${++count}${extension}`;
    while (existsSync(next));
    return recordToFile(tree, next);
  };
}
