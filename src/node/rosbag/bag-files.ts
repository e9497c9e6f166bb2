import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { startOfFile } from "../files/start-of-file.ts";
import { ROSBAG_IN_SQLITE, SQLITE_MAGIC } from "../logs/sqlite-log.ts";

/** As UTF-8 reads it: the first byte is no character. */
const MCAP_MAGIC = "\ufffdMCAP0\r\n";
const PACKED = "It is compressed as whole files. Unpack them with `zstd -d *.zstd`, and open it again.";

/** Tells a rosbag from a tree file and from a log: it is a folder, or an MCAP file by its name or its first bytes. */
export function isRosbag(path: string): boolean {
  if (/\.mcap(\.zstd)?$/i.test(path)) return true;
  try {
    if (!statSync(path).isDirectory()) return startOfFile(path).startsWith(MCAP_MAGIC);
    return readdirSync(path).some((name) => /^metadata\.yaml$|\.(mcap|db3)(\.zstd)?$/i.test(name));
  } catch {
    // What cannot be read is left to the loader to explain.
    return false;
  }
}

/** A bag's MCAP files, in order. They are not taken from metadata.yaml, which a killed recorder does not write. */
export function bagFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) {
    const start = startOfFile(path);
    if (start.startsWith(MCAP_MAGIC)) return [path];
    if (start.startsWith(SQLITE_MAGIC)) throw new Error(ROSBAG_IN_SQLITE);
    if (/\.zstd$/i.test(path)) throw new Error(PACKED);
    throw new Error(start === "" ? "It is empty." : "It is not an MCAP file.");
  }
  const names = readdirSync(path).filter((name) => !name.startsWith("."));
  const files = names.filter((name) => /\.mcap$/i.test(name)).sort(new Intl.Collator("en", { numeric: true }).compare);
  if (names.some((name) => /\.mcap\.zstd$/i.test(name) && !files.includes(name.slice(0, -".zstd".length)))) {
    throw new Error(PACKED);
  }
  if (files.length > 0) return files.map((name) => join(path, name));
  throw new Error(names.some((name) => /\.db3(\.zstd)?$/i.test(name)) ? ROSBAG_IN_SQLITE : "It has no .mcap file.");
}
