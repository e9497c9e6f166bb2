import { createReadStream } from "node:fs";
import { refuse } from "../../model/diagnostic.ts";
import { MAX_BYTES } from "../../model/limits.ts";
import { systemReason, textOfBytes } from "./read-text.ts";

/** The text of a file or a pipe, or of the standard input for `-`. Each byte of a file that is not UTF-8 is one character. */
export async function readStream(path: string, name = path): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Git says /dev/null on Windows too.
    for await (const chunk of path === "/dev/null" ? [] : path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES) break;
    }
  } catch (error) {
    refuse("unreadable-file", {}, `Cannot read ${name}: ${systemReason(error)}.`);
  }
  if (size > MAX_BYTES) refuse("too-large", {}, `${name} is larger than the limit of 32 MB.`);
  return textOfBytes(name, Buffer.concat(chunks), true);
}
