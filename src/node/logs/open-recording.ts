import { constants } from "node:buffer";
import { fstatSync, readFileSync, readSync } from "node:fs";
import { BTLOG_MAGIC, parseBtlog } from "../../observe/btlog.ts";
import type { Recording } from "../../observe/recording.ts";
import { LINE_END, NOT_A_RECORDING, parseRecording, RECORDING_MAGIC } from "../../observe/recording-format.ts";
import { isXmlFile } from "../files/folders.ts";
import { cannotOpen } from "../files/read-text.ts";
import { startOf, startOfFile, withFile } from "../files/start-of-file.ts";
import { readSqliteLog, SQLITE_MAGIC } from "./sqlite-log.ts";

/** What `openRecording` takes. */
export interface OpenRecordingOptions {
  /** In a SQLite log with several sessions, the `session_id` to read; the last unless given. */
  readonly session?: number;
}

const CHUNK_BYTES = 2 ** 20;

/** Piece by piece, since a long recording is more than one string can hold. What a logger adds meanwhile is left out. */
function* linesOf(file: number): Generator<string> {
  const chunk = Buffer.alloc(CHUNK_BYTES);
  const decoder = new TextDecoder();
  let rest = "";
  for (let left = fstatSync(file).size; left > 0; left -= CHUNK_BYTES) {
    const length = readSync(file, chunk, 0, Math.min(left, CHUNK_BYTES), null);
    const lines = decoder.decode(chunk.subarray(0, length), { stream: true }).split(LINE_END);
    if (rest.length + lines[0].length > constants.MAX_STRING_LENGTH)
      throw new Error("It has a line that is too long to read.");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    yield* lines;
  }
  yield rest;
}

/** Tells a recording from a tree file, by its extension or else by its first bytes. */
export function isRecording(path: string): boolean {
  if (isXmlFile(path)) return false;
  if (/\.(twlog|jsonl|btlog|db3|btdb)$/i.test(path)) return true;
  try {
    const start = startOfFile(path);
    return [RECORDING_MAGIC, BTLOG_MAGIC, SQLITE_MAGIC].some((magic) => start.startsWith(magic));
  } catch {
    // What cannot be read is left to the loader to explain.
    return false;
  }
}

function read(path: string, file: number, session: number | undefined): Recording {
  const start = startOf(file);
  if (start.startsWith(BTLOG_MAGIC)) return parseBtlog(readFileSync(file));
  if (start.startsWith(SQLITE_MAGIC)) return readSqliteLog(path, session);
  if (start === "" || start.trimStart().startsWith(RECORDING_MAGIC)) return parseRecording(linesOf(file));
  throw new Error(start.includes('{\0"\0') ? "It is in UTF-16. Save it as UTF-8." : NOT_A_RECORDING);
}

/** Opens a `.twlog`, `.jsonl`, `.btlog` or SQLite log, whatever its name. One that a kill cut off opens as far as it goes. */
export function openRecording(path: string, { session }: OpenRecordingOptions = {}): Recording {
  try {
    return withFile(path, (file) => read(path, file, session));
  } catch (cause) {
    throw cannotOpen(path, cause);
  }
}
