import { createRequire } from "node:module";
import { messageOf } from "../../model/text.ts";

/** Loads an optional native package. `probe` touches its binary, where merely loading it does not. */
export function loadPeer<Peer>(name: string, major: number, purpose: string, probe?: (peer: Peer) => void): Peer {
  const require = createRequire(import.meta.url);
  let isInstalled = false;
  try {
    const path = require.resolve(name);
    isInstalled = true;
    const peer = require(path);
    probe?.(peer);
    return peer;
  } catch (cause) {
    const problem = isInstalled
      ? `which is installed but does not load (${messageOf(cause).split("\n")[0]}). Run: npm rebuild ${name}`
      : `which is not installed. Run: npm install ${name}@${major}`;
    throw new Error(`${purpose} needs the package ${name}, ${problem}`, { cause });
  }
}
