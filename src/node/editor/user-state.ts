import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { quietly } from "../files/read-text.ts";
import { type Check, readChecked } from "../viewer/shapes.ts";

/** Where the editor keeps what is not the project's. */
export function stateFolder(): string {
  const { XDG_STATE_HOME: chosen = "" } = process.env;
  return join(isAbsolute(chosen) ? chosen : join(homedir(), ".local", "state"), "tickwood");
}

/** Where something of this `kind` is kept about a file or a folder. */
export function stateFile(kind: string, about: string): string {
  return join(stateFolder(), kind, `${createHash("sha256").update(about).digest("hex").slice(0, 32)}.json`);
}

/** Gives nothing for a file that is missing or unsound. */
export function readPrivate<Value>(path: string, check: Check): Value | undefined {
  return quietly(() => readChecked<Value>(readFileSync(path, "utf8"), check));
}

/** Writes, in one step, a file that only the user can read. */
export function writePrivate(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, text, { mode: 0o600, flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
