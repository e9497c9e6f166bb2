// The tables of BehaviorTree.CPP's SqliteLogger. Times are microseconds since 1970, and no two rows share one.
//
// A tree can make transitions faster than SQLite takes rows, so ours first go into the table Pending, packed in batches.
// That table is dropped when the log is closed. A log that still has it was cut off, and its batches are read too.

import { statSync } from "node:fs";
import type Sqlite from "better-sqlite3";
import { TRANSITION_BYTES, TransitionReader, unpackTransition } from "../../observe/btcpp-transitions.ts";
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
export const ROSBAG_IN_SQLITE = `It is a ROS 2 bag in SQLite, and Tickwood reads bags in MCAP. To convert it, put this line in mcap.yaml:
  output_bags: [{uri: converted, storage_id: mcap, regex: behavior_tree_log}]
Then run \`ros2 bag convert -i BAG -o mcap.yaml\`, and open the folder "converted".`;
const ROWS_AT_ONCE = 50_000;
const CUT_OFF = "It is cut off or damaged. If it is a copy, copy it again, with its -journal file if it has one.";

/** A row of Pending: transitions as a `.btlog` has them, and the time from which theirs count. */
export interface Batch {
  readonly origin: number;
  readonly transitions: Buffer;
}

type TakeRow = (time: number, uid: number, status: number) => void;

export function loadSqlite(): typeof Sqlite {
  return loadPeer<typeof Sqlite>("better-sqlite3", 12, "A SQLite log", (Database) => new Database().close());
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

/** Reads one session of a database, or else its last. */
export function readSqliteLog(path: string, session: number | undefined): Recording {
  // Not read-only, or SQLite could not roll back the transaction that a kill cut short.
  const database = new (loadSqlite())(path, { fileMustExist: true });
  try {
    const tables = tablesOf(database);
    // SQLite fills up a page that is not whole with zeros, which loses rows without a word.
    if (statSync(path).size % Number(database.pragma("page_size", { simple: true })) !== 0) throw new Error(CUT_OFF);
    if (tables.includes("topics") && tables.includes("messages")) throw new Error(ROSBAG_IN_SQLITE);
    if (!tables.includes("Definitions") || !tables.includes("Transitions")) {
      throw new Error("It is a SQLite database, but not the log of a tree.");
    }
    const sessions = database.prepare("SELECT session_id FROM Definitions ORDER BY 1").pluck().all();
    const chosen = session ?? sessions.at(-1);
    if (!sessions.includes(chosen)) {
      throw new Error(
        sessions.length === 0 ? "It is empty." : `Its sessions are ${sessions.join(", ")}, not ${chosen}.`,
      );
    }
    return readSession(database, chosen);
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    if (/^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test(code)) throw new Error(CUT_OFF, { cause });
    if (code !== "SQLITE_ERROR") throw cause;
    throw new Error(`Its tables are not those of a tree's log (${message}).`, { cause });
  } finally {
    database.close();
  }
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

function readSession(database: Sqlite.Database, session: unknown): Recording {
  const [xml, date] = database
    .prepare("SELECT CAST(xml_tree AS TEXT), CAST(date AS TEXT) FROM Definitions WHERE session_id IS ?")
    .raw()
    .get(session) as string[];
  const tree = fromBtcppXml(xml ?? "");
  const reader = new TransitionReader(tree);
  // In one transaction, since a logger may be turning batches into rows.
  const { first, last, pending } = database.transaction(extentOf)(database, session);
  const origin = first ?? pending?.[0]?.origin ?? (Date.parse(date) * 1000 || 0);
  const recording = new Recording(tree.outline, origin / 1000);
  const take: TakeRow = (time, uid, status) => {
    const event = reader.read(uid, status, (time - origin) / 1000);
    if (event === undefined || !Number.isSafeInteger(time)) throw new Error(`Its row at ${time} is damaged.`);
    recording.append(event);
  };
  if (first !== null && last !== null) readRows(database, session, first, last, take);
  let latest = last ?? 0;
  for (const batch of pending ?? []) latest = unpackBatch(batch, latest, take);
  // Tickwood writes only the first session. BehaviorTree.CPP may have added others.
  recording.cutOff = pending !== undefined && session === 1;
  return recording;
}

function readRows(database: Sqlite.Database, session: unknown, first: number, last: number, take: TakeRow): void {
  // Before 4.6, the column has another name.
  const columns = database.prepare("SELECT name FROM pragma_table_info('Transitions')").pluck().all();
  const uid = columns.includes("uid") && !columns.includes("node_uid") ? "uid" : "node_uid";
  const whole = (column: string) => `iif(typeof(${column}) = 'integer', ${column}, -1)`;
  // Handing rows over one by one is what takes the time, so SQLite sends many as one text.
  const rows = database
    .prepare(
      `SELECT '[' || ifnull(group_concat(timestamp || ',' || ${whole(uid)} || ',' || ${whole("state")}), '') || ']'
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
