import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { systemReason } from "../files/read-text.ts";
import { newToken } from "../viewer/server.ts";
import { type Check, isText, listOf, oneOf, readChecked, shaped } from "../viewer/shapes.ts";

const VERSION = 1;
const MOST_PORTS = 4;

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
  try {
    return readChecked(readFileSync(path, "utf8"), check);
  } catch {
    return undefined;
  }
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

/** How the pages of a folder reach its server. It outlasts the server, so that an open page finds the next one. */
export interface Address {
  readonly token: string;
  /** The latest first. */
  readonly ports: readonly number[];
}

const isAddress = shaped({
  version: oneOf(VERSION),
  token: (token) => isText(token) && token !== "",
  ports: listOf(Number.isInteger),
});

export function recallAddress(folder: string): Address {
  return readPrivate(stateFile("addresses", folder), isAddress) ?? { token: newToken(), ports: [] };
}

/** Gives a warning if it cannot. */
export function rememberAddress(folder: string, { token, ports }: Address): string | undefined {
  const latest = [...new Set(ports)].slice(0, MOST_PORTS);
  try {
    writePrivate(stateFile("addresses", folder), JSON.stringify({ version: VERSION, token, ports: latest }));
    return undefined;
  } catch (error) {
    const mend = "Set XDG_STATE_HOME to a folder that you can write.";
    return `Cannot write in ${stateFolder()}: ${systemReason(error)}. Unsaved work will not outlast the server. ${mend}`;
  }
}
