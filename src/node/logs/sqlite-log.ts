// The tables of BehaviorTree.CPP's SqliteLogger. Times are microseconds since 1970, and no two rows share one.
//
// A tree can make transitions faster than SQLite takes rows, so ours first go into the table Pending, packed in batches.
// That table is dropped when the log is closed. A log that still has it was cut off, and its batches are read too.

import { readFileSync, statSync } from "node:fs";
import type Sqlite from "better-sqlite3";
import { markEnd, TRANSITION_BYTES, TransitionReader, unpackTransition } from "../../observe/btcpp-transitions.ts";
import { fromBtcppXml } from "../../observe/btcpp-xml.ts";
import { Recording } from "../../observe/recording.ts";
import { loadPeer } from "../files/optional-peer.ts";

export const SQLITE_MAGIC = "SQLite format 3\0";

export const SCHEMA = `
CREATE TABLE Transitions (timestamp INTEGER PRIMARY KEY NOT NULL, session_id INTEGER NOT NULL,
  node_uid INTEGER NOT NULL, duration INTEGER, state INTEGER NOT NULL, extra_data VARCHAR);
CREATE TABLE Nodes (session_id INTEGER NOT NULL, fullpath VARCHAR, node_uid INTEGER NOT NULL);
CREATE TABLE Definitions (session_id INTEGER PRIMARY KEY AUTOINCREMENT, date TEXT NOT NULL, xml_tree TEXT NOT NULL);
CREATE TABLE Pending (session_id INTEGER NOT NULL, origin INTEGER NOT NULL, transitions BLOB NOT NULL);`;
const ROWS_AT_ONCE = 50_000;
// In the header of a SQLite file.
const PAGE_SIZE_AT = 16;
const PAGE_COUNT_AT = 28;
const HEADER_BYTES = 100;
/** No two time zones are so far apart. */
const DAYS_APART = 2;
const CUT_OFF = "It is cut off or damaged. If it is a copy, copy it again, with its -journal file if it has one.";

/** A row of Pending: transitions as a `.btlog` has them, and the time from which theirs count. */
export interface Batch {
  readonly origin: number;
  readonly transitions: Buffer;
}

type TakeRow = (time: number, uid: number, status: number) => void;

export function loadSqlite(purpose = "A SQLite log"): typeof Sqlite {
  return loadPeer<typeof Sqlite>("better-sqlite3", 12, purpose, (Database) => new Database().close());
}

/** Gives the transitions of a batch their times, which come after `latest`. Returns the last of them. */
export function unpackBatch({ origin, transitions }: Batch, latest: number, take: TakeRow): number {
  const view = new DataView(transitions.buffer, transitions.byteOffset, transitions.length);
  let time = latest;
  for (let offset = 0; offset + TRANSITION_BYTES <= transitions.length; offset += TRANSITION_BYTES) {
    const { micros, uid, status } = unpackTransition(view, offset);
    time = Math.max(time + 1, origin + micros);
    take(time, uid, status);
  }
  return time;
}

export const isCorruption = (error: unknown) =>
  /^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test((error as NodeJS.ErrnoException).code ?? "");

/** Reads one session of a database, or else its last. One that is cut off or damaged gives the rows before that. */
export function readSqliteLog(path: string, session: number | undefined): Recording {
  try {
    return readWhole(path, session) ?? readRemains(path, session);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (isCorruption(cause)) throw new Error(CUT_OFF, { cause });
    if (code !== "SQLITE_ERROR") throw cause;
    throw new Error(`Its tables are not those of a tree's log (${message}).`, { cause });
  }
}

/** Gives nothing if the database is not sound. */
function readWhole(path: string, asked: number | undefined): Recording | undefined {
  // Not read-only, or SQLite could not roll back the transaction that a kill cut short.
  const database = new (loadSqlite())(path, { fileMustExist: true });
  try {
    const session = chooseSession(database, asked);
    // SQLite fills up a page that is not whole with zeros, which loses rows without a word.
    if (statSync(path).size % Number(database.pragma("page_size", { simple: true })) !== 0) return undefined;
    // In one transaction, since a logger may be turning batches into rows.
    const { first, last, pending } = database.transaction(extentOf)(database, session);
    const { recording, take } = beginSession(database, session, first ?? pending?.[0]?.origin);
    if (first !== null && last !== null) readRows(database, session, first, last, take);
    let latest = last ?? 0;
    for (const batch of pending ?? []) latest = unpackBatch(batch, latest, take);
    // Tickwood writes only the first session. BehaviorTree.CPP may have added others.
    if (pending !== undefined && session === 1 && !recording.cutOff) markEnd(recording, "The log was not closed");
    return recording;
  } catch (error) {
    if (isCorruption(error)) return undefined;
    throw error;
  } finally {
    database.close();
  }
}

/** SQLite refuses a file that is shorter than its header says, so it is given the whole pages as a database of their own. */
function readRemains(path: string, asked: number | undefined): Recording {
  const bytes = readFileSync(path);
  const pageBytes = bytes.length < HEADER_BYTES ? 0 : bytes.readUint16BE(PAGE_SIZE_AT);
  const pages = Math.floor(bytes.length / pageBytes);
  if (pageBytes === 0 || pages === 0) throw new Error(CUT_OFF);
  bytes.writeUint32BE(pages, PAGE_COUNT_AT);
  const database = new (loadSqlite())(bytes.subarray(0, pages * pageBytes));
  try {
    const session = chooseSession(database, asked);
    const query = `SELECT ${columnsOf(database).join()} FROM Transitions WHERE session_id = ? ORDER BY timestamp`;
    const rows = database.prepare<unknown[], Parameters<TakeRow>>(query).raw();
    const { recording, take } = beginSession(database, session, rows.get(session)?.[0]);
    try {
      for (const row of rows.iterate(session)) take(...row);
    } catch (error) {
      if (!isCorruption(error)) throw error;
    }
    markEnd(recording, `The database is cut off or damaged after ${recording.length} transitions`);
    return recording;
  } finally {
    database.close();
  }
}

function chooseSession(database: Sqlite.Database, asked: number | undefined): unknown {
  const tables = tablesOf(database);
  if (tables.includes("topics") && tables.includes("messages"))
    throw new Error("It is a rosbag. Open it with openRosbag.");
  if (!tables.includes("Definitions") || !tables.includes("Transitions")) {
    throw new Error("It is a SQLite database, but not the log of a tree.");
  }
  const sessions = database.prepare("SELECT session_id FROM Definitions ORDER BY 1").pluck().all();
  const chosen = asked ?? sessions.at(-1);
  if (sessions.includes(chosen)) return chosen;
  throw new Error(sessions.length === 0 ? "It is empty." : `Its sessions are ${sessions.join(", ")}, not ${chosen}.`);
}

function tablesOf(database: Sqlite.Database): unknown[] {
  return database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all();
}

/** The times of a session's first and last rows, and what is pending if its log is not closed. */
function extentOf(database: Sqlite.Database, session: unknown) {
  const timeOf = (end: string) =>
    database.prepare(`SELECT ${end}(timestamp) FROM Transitions WHERE session_id = ?`).pluck().get(session);
  const pending = tablesOf(database).includes("Pending")
    ? database.prepare<unknown[], Batch>("SELECT * FROM Pending WHERE session_id = ? ORDER BY rowid").all(session)
    : undefined;
  const [first, last] = [timeOf("min"), timeOf("max")] as (number | null)[];
  const isSound = ({ origin, transitions }: Batch) => Number.isSafeInteger(origin) && Buffer.isBuffer(transitions);
  if (![first ?? 0, last ?? 0].every(Number.isSafeInteger) || pending?.every(isSound) === false) {
    throw new Error("A time or a batch in it is damaged.");
  }
  return { first, last, pending };
}

/** An empty recording of a session whose first row has the time `first`, and the function that adds a row to it. */
function beginSession(database: Sqlite.Database, session: unknown, first: number | undefined) {
  const [xml, date] = database
    .prepare("SELECT CAST(xml_tree AS TEXT), CAST(date AS TEXT) FROM Definitions WHERE session_id IS ?")
    .raw()
    .get(session) as string[];
  const tree = fromBtcppXml(xml ?? "");
  const reader = new TransitionReader(tree);
  // The date is in whole seconds of the robot's time zone. It serves where the rows count from boot, as on Windows.
  const dated = Date.parse(date) * 1000 || 0;
  const origin = first ?? dated;
  const recording = new Recording(tree.outline, (origin < dated - DAYS_APART * 24 * 3600e6 ? dated : origin) / 1000);
  const take: TakeRow = (time, uid, status) => {
    if (recording.cutOff) return;
    const event = Number.isSafeInteger(time) ? reader.read(uid, status, (time - origin) / 1000) : undefined;
    if (event === undefined) markEnd(recording, `The log is damaged in its row with the timestamp ${time}`);
    else recording.append(event);
  };
  return { recording, take };
}

/** A row's time, uid and status, in SQL. What is no integer is -1. */
function columnsOf(database: Sqlite.Database): string[] {
  // Before 4.6, the column has another name.
  const columns = database.prepare("SELECT name FROM pragma_table_info('Transitions')").pluck().all();
  const uid = columns.includes("uid") && !columns.includes("node_uid") ? "uid" : "node_uid";
  return ["timestamp", ...[uid, "state"].map((column) => `iif(typeof(${column}) = 'integer', ${column}, -1)`)];
}

function readRows(database: Sqlite.Database, session: unknown, first: number, last: number, take: TakeRow): void {
  // Handing rows over one by one is what takes the time, so SQLite sends many as one text.
  const rows = database
    .prepare(
      `SELECT '[' || ifnull(group_concat(${columnsOf(database).join(" || ',' || ")}), '') || ']'
       FROM (SELECT * FROM Transitions WHERE session_id = ? AND timestamp > ? AND timestamp <= ?
             ORDER BY timestamp LIMIT ${ROWS_AT_ONCE})`,
    )
    .pluck();
  for (let latest = first - 1; ; ) {
    const numbers: number[] = JSON.parse(rows.get(session, latest, last) as string);
    for (let index = 0; index < numbers.length; index += 3) {
      latest = numbers[index];
      take(latest, numbers[index + 1], numbers[index + 2]);
    }
    if (numbers.length < ROWS_AT_ONCE * 3) return;
  }
}
