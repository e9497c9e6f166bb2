// The tables of BehaviorTree.CPP's SqliteLogger. Times are microseconds since 1970, and no two rows share one.

import { randomUUID } from "node:crypto";
import { closeSync, ftruncateSync, openSync, readSync, statSync, unlinkSync, writeSync } from "node:fs";
import type Sqlite from "better-sqlite3";
import { RUNNING } from "../../model/status.ts";
import { TRANSITION_BYTES, TransitionReader, unpackTransition } from "../../observe/btcpp-transitions.ts";
import { fromBtcppXml, toBtcppXml } from "../../observe/btcpp-xml.ts";
import type { Outline } from "../../observe/outline.ts";
import { Recording } from "../../observe/recording.ts";
import { fullPath } from "../../observe/scoped-names.ts";
import { loadPeer } from "../files/optional-peer.ts";
import type { LogSink } from "./log-worker.ts";

export const SQLITE_MAGIC = "SQLite format 3\0";

const SCHEMA = `
CREATE TABLE Transitions (timestamp INTEGER PRIMARY KEY NOT NULL, session_id INTEGER NOT NULL,
  node_uid INTEGER NOT NULL, duration INTEGER, state INTEGER NOT NULL, extra_data VARCHAR);
CREATE TABLE Nodes (session_id INTEGER NOT NULL, fullpath VARCHAR, node_uid INTEGER NOT NULL);
CREATE TABLE Definitions (session_id INTEGER PRIMARY KEY AUTOINCREMENT, date TEXT NOT NULL, xml_tree TEXT NOT NULL);`;
const ROWS_AT_ONCE = 50_000;
const CUT_OFF = "It is cut off or damaged. If it is a copy, copy it again, with its -journal file if it has one.";

export function loadSqlite(): typeof Sqlite {
  return loadPeer<typeof Sqlite>("better-sqlite3", 12, "A SQLite log", (Database) => new Database().close());
}

/**
 * Makes rows of packed transitions. A tree can make them faster than SQLite takes them, so they queue in a nameless
 * file beside the database.
 */
export class SqliteSink implements LogSink {
  private readonly database: Sqlite.Database;
  private readonly insert: Sqlite.Statement<number[]>;
  private readonly queue: number;
  private readonly batch = Buffer.alloc(ROWS_AT_ONCE * TRANSITION_BYTES);
  private readonly origin: number;
  private queued = 0;
  private inserted = 0;
  private latest = 0;
  /** By uid, the time at which a node began to run, or 0. */
  private startTimes: Float64Array;

  constructor(path: string, outline: Outline, startedAt: number) {
    const database = new (loadSqlite())(path, { timeout: 100 });
    database.transaction(() => {
      database.exec(SCHEMA);
      database.prepare("INSERT INTO Definitions VALUES (1, datetime('now', 'localtime'), ?)").run(toBtcppXml(outline));
      const insertNode = database.prepare("INSERT INTO Nodes VALUES (1, ?, ?)");
      for (const node of outline.nodes) insertNode.run(fullPath(node), node.uid);
    })();
    this.database = database;
    this.insert = database.prepare("INSERT INTO Transitions VALUES (?, 1, ?, ?, ?, '')");
    this.origin = startedAt * 1000;
    this.startTimes = new Float64Array(outline.nodes.length + 1);
    const queuePath = `${path}-${randomUUID()}`;
    this.queue = openSync(queuePath, "wx+");
    unlinkSync(queuePath);
  }

  write(bytes: Uint8Array): number {
    const written = writeSync(this.queue, bytes, 0, bytes.length, this.queued);
    this.queued += written;
    return written;
  }

  work(): boolean {
    const rows = Math.min(Math.floor((this.queued - this.inserted) / TRANSITION_BYTES), ROWS_AT_ONCE);
    if (rows === 0) return false;
    readSync(this.queue, this.batch, 0, rows * TRANSITION_BYTES, this.inserted);
    // A transaction that fails is tried again, so it works on copies.
    const startTimes = this.startTimes.slice();
    this.latest = this.database.transaction(() => this.insertRows(rows, startTimes))();
    this.startTimes = startTimes;
    this.inserted += rows * TRANSITION_BYTES;
    if (this.inserted < this.queued) return true;
    this.inserted = this.queued = 0;
    ftruncateSync(this.queue);
    return false;
  }

  close(): void {
    closeSync(this.queue);
    this.database.close();
  }

  private insertRows(rows: number, startTimes: Float64Array): number {
    const view = new DataView(this.batch.buffer, this.batch.byteOffset);
    let time = this.latest;
    for (let row = 0; row < rows; row++) {
      const { micros, uid, status } = unpackTransition(view, row * TRANSITION_BYTES);
      time = Math.max(time + 1, this.origin + micros);
      this.insert.run(time, uid, startTimes[uid] === 0 ? 0 : time - startTimes[uid], status);
      startTimes[uid] = status === RUNNING ? time : 0;
    }
    return time;
  }
}

/** Reads one session of a database, or else its last. */
export function readSqliteLog(path: string, session: number | undefined): Recording {
  // Not read-only, or SQLite could not roll back the transaction that a kill cut short.
  const database = new (loadSqlite())(path, { fileMustExist: true });
  try {
    const tables = database.prepare("SELECT name FROM sqlite_master").pluck().all();
    // SQLite fills up a page that is not whole with zeros, which loses rows without a word.
    if (statSync(path).size % Number(database.pragma("page_size", { simple: true })) !== 0) throw new Error(CUT_OFF);
    if (!tables.includes("Definitions") || !tables.includes("Transitions")) {
      throw new Error("It is a SQLite database, but not the log of a tree. A ROS 2 bag has the same extension.");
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
    if (!/^SQLITE_(CORRUPT|IOERR_SHORT_READ)/.test((cause as { code?: string }).code ?? "")) throw cause;
    throw new Error(CUT_OFF, { cause });
  } finally {
    database.close();
  }
}

function readSession(database: Sqlite.Database, session: unknown): Recording {
  const [xml, date] = database
    .prepare("SELECT xml_tree, date FROM Definitions WHERE session_id = ?")
    .raw()
    .get(session) as string[];
  const tree = fromBtcppXml(xml);
  const reader = new TransitionReader(tree);
  const from = "FROM Transitions WHERE session_id = ?";
  const first = database.prepare(`SELECT min(timestamp) ${from}`).pluck().get(session) as number | null;
  const origin = first ?? Date.parse(date) * 1000;
  const recording = new Recording(tree.outline, origin / 1000);
  // Handing rows over one by one is what takes the time, so SQLite sends each batch as one text.
  const batch = database
    .prepare(
      `SELECT '[' || ifnull(group_concat(timestamp || ',' || node_uid || ',' || state), '') || ']'
       FROM (SELECT * ${from} AND timestamp > ? ORDER BY timestamp LIMIT ${ROWS_AT_ONCE})`,
    )
    .pluck();
  for (let latest = origin - 1; ; ) {
    const numbers: number[] = JSON.parse(batch.get(session, latest) as string);
    for (let index = 0; index < numbers.length; index += 3) {
      latest = numbers[index];
      const event = reader.read(numbers[index + 1], numbers[index + 2], (latest - origin) / 1000);
      if (event === undefined || !Number.isSafeInteger(latest)) throw new Error(`Its row at ${latest} is damaged.`);
      recording.append(event);
    }
    if (numbers.length < ROWS_AT_ONCE * 3) return recording;
  }
}
