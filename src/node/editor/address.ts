import { systemReason } from "../files/read-text.ts";
import { newToken } from "../viewer/server.ts";
import { isText, listOf, oneOf, shaped } from "../viewer/shapes.ts";
import { readPrivate, stateFile, stateFolder, writePrivate } from "./user-state.ts";

const VERSION = 1;
const MOST_PORTS = 4;

/** How the pages of a folder reach its server. It is kept when the server stops, so that an open page finds the next one. */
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
    return `Cannot write in ${stateFolder()}: ${systemReason(error)}. Unsaved work will be lost when the server stops. ${mend}`;
  }
}
