import { spawnSync } from "node:child_process";
import { messageOf } from "../../model/text.ts";

/** One version of a file: where to read it, and what to call it. */
export interface Version {
  readonly path: string;
  readonly name: string;
}

/** What git asks a diff driver to compare. */
export interface GitRequest {
  readonly old: Version;
  readonly now: Version;
  /** Git's own lines about the file, which a driver has to print. */
  readonly header: readonly string[];
}

const NO_FILE = "/dev/null";
const HASH_AND_MODE = /^(?:[\da-f]{40,64} [0-7]{6}|\. \.)$/;

/** Whether git has started this process, as a diff driver or a difftool. */
export const isUnderGit = (): boolean => process.env.GIT_DIFF_PATH_COUNTER !== undefined;

/** Reads `path old-file old-hash old-mode new-file new-hash new-mode`, and for a rename also `new-path notes`. */
export function gitRequestOf(words: readonly string[]): GitRequest | undefined {
  const [path, oldFile, oldHash, oldMode, newFile, newHash, newMode, newPath = path, notes = ""] = words;
  const isGits = [`${oldHash} ${oldMode}`, `${newHash} ${newMode}`].every((text) => HASH_AND_MODE.test(text));
  if (!isGits || words.length > 9) return undefined;
  const modes =
    oldMode === "."
      ? [`new file mode ${newMode}`]
      : newMode === "."
        ? [`deleted file mode ${oldMode}`]
        : [`old mode ${oldMode}`, `new mode ${newMode}`].filter(() => oldMode !== newMode);
  const told = notes.split("\n").filter((line) => line !== "" && !line.startsWith("index "));
  return {
    old: { path: oldFile, name: oldFile === NO_FILE ? NO_FILE : `a/${path}` },
    now: { path: newFile, name: newFile === NO_FILE ? NO_FILE : `b/${newPath}` },
    header: [`diff --tickwood a/${path} b/${newPath}`, ...modes, ...told],
  };
}

/** The hunks of git's own diff of two files, or its word that they are binary. */
export function plainDiff(old: Version, now: Version, isColoured: boolean): Buffer {
  const options = ["--no-index", "--no-ext-diff", "--no-textconv", `--color=${isColoured ? "always" : "never"}`];
  const { stdout, stderr, status, error } = spawnSync("git", ["diff", ...options, "--", old.path, now.path], {
    maxBuffer: Infinity,
  });
  if (status !== 0 && status !== 1) throw new Error(`git diff failed: ${error ? messageOf(error) : stderr}`);
  // Its header names git's temporary files.
  const text = stdout.toString("latin1");
  const start = text.search(/^(?:\p{Cc}\[[\d;]*m)*@@ /mu);
  return start >= 0
    ? stdout.subarray(start)
    : Buffer.from(text.includes("\nBinary files ") ? "Binary files differ\n" : "");
}
