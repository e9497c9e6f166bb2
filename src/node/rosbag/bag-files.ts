import { readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { startOfFile, withFile } from "../files/start-of-file.ts";
import { SQLITE_MAGIC } from "../logs/sqlite-log.ts";

/** As UTF-8 reads it: the first byte is no character. */
const MCAP_MAGIC = "\ufffdMCAP0\r\n";
/** SQLite keeps the statements that made its tables in its first page. */
const FIRST_PAGE_BYTES = 4096;
const BAG_FILE = /\.(mcap|db3)$/i;
const PACKED = "It is compressed as whole files. Unpack them with `zstd -d *.zstd`, and open it again.";

/** A tree's log may be a `.db3` too. This tells them apart without loading SQLite. */
function hasBagTables(file: number): boolean {
  const page = Buffer.alloc(FIRST_PAGE_BYTES);
  readSync(file, page, 0, page.length, 0);
  return ["topics", "messages"].every((table) => page.includes(`CREATE TABLE ${table}`));
}

/** How a file of a bag is stored, by its first bytes. */
export function storageOf(path: string): "mcap" | "sqlite" | undefined {
  const start = startOfFile(path);
  if (start.startsWith(MCAP_MAGIC)) return "mcap";
  return start.startsWith(SQLITE_MAGIC) && withFile(path, hasBagTables) ? "sqlite" : undefined;
}

/** Tells a rosbag from a tree file and from a log: it is a bag's folder, or one of its files. */
export function isRosbag(path: string): boolean {
  if (/\.(mcap|mcap\.zstd|db3\.zstd)$/i.test(path)) return true;
  try {
    if (!statSync(path).isDirectory()) return storageOf(path) !== undefined;
    return readdirSync(path).some((name) => /^metadata\.yaml$|\.(mcap|db3)(\.zstd)?$/i.test(name));
  } catch {
    // What cannot be read is left to the loader to explain.
    return false;
  }
}

/** A bag's files, in order. They are not taken from metadata.yaml, which a killed recorder does not write. */
export function bagFiles(path: string): string[] {
  if (!statSync(path).isDirectory()) {
    if (storageOf(path) !== undefined) return [path];
    if (/\.zstd$/i.test(path)) throw new Error(PACKED);
    throw new Error(startOfFile(path) === "" ? "It is empty." : "It is not a rosbag in MCAP or in SQLite.");
  }
  const names = readdirSync(path).filter((name) => !name.startsWith("."));
  const files = names.filter((name) => BAG_FILE.test(name)).sort(new Intl.Collator("en", { numeric: true }).compare);
  if (names.some((name) => /\.(mcap|db3)\.zstd$/i.test(name) && !files.includes(name.slice(0, -".zstd".length)))) {
    throw new Error(PACKED);
  }
  if (files.length === 0) throw new Error("It has no .mcap file and no .db3 file.");
  // A bag that was converted in its own folder has each message twice.
  const mcaps = files.filter((name) => /\.mcap$/i.test(name));
  return (mcaps.length > 0 ? mcaps : files).map((name) => join(path, name));
}
