import type Sqlite from "better-sqlite3";
import { RUNNING } from "../../model/status.ts";
import { TRANSITION_BYTES } from "../../observe/btcpp-transitions.ts";
import { toBtcppXml } from "../../observe/btcpp-xml.ts";
import type { Outline } from "../../observe/outline.ts";
import { abridged, fullPath } from "../../observe/scoped-names.ts";
import type { LogSink } from "./file-sink.ts";
import { type Batch, loadSqlite, SCHEMA, unpackBatch } from "./sqlite-log.ts";

/** Making the rows of one batch must be quick, since nothing new is stored meanwhile. */
const BATCH_BYTES = 16_384 * TRANSITION_BYTES;
/** So much may wait in memory for the next transaction. */
const MOST_WAITING_BYTES = 16 * BATCH_BYTES;

/** Stores packed transitions as they come, and makes rows of them when there is time. */
export class SqliteSink implements LogSink {
  private readonly database: Sqlite.Database;
  private readonly insertRow: Sqlite.Statement<number[]>;
  private readonly insertBatch: Sqlite.Statement<[number, Buffer]>;
  private readonly takeBatch: Sqlite.Statement<[], Batch>;
  private readonly origin: number;
  private readonly waiting = Buffer.alloc(MOST_WAITING_BYTES);
  private waitingBytes = 0;
  private batches = 0;
  private latest = 0;
  /** By uid, the time at which a node began to run, or 0. */
  private startTimes: Float64Array;

  constructor(path: string, outline: Outline, startedAt: number) {
    const database = new (loadSqlite())(path, { timeout: 100 });
    database.transaction(() => {
      database.exec(SCHEMA);
      database.prepare("INSERT INTO Definitions VALUES (1, datetime('now', 'localtime'), ?)").run(toBtcppXml(outline));
      const insertNode = database.prepare("INSERT INTO Nodes VALUES (1, ?, ?)");
      for (const node of outline.nodes) insertNode.run(fullPath({ ...node, scope: abridged(node.scope) }), node.uid);
    })();
    this.database = database;
    this.insertRow = database.prepare("INSERT INTO Transitions VALUES (?, 1, ?, ?, ?, '')");
    this.insertBatch = database.prepare("INSERT INTO Pending VALUES (1, ?, ?)");
    this.takeBatch = database.prepare(
      "DELETE FROM Pending WHERE rowid = (SELECT min(rowid) FROM Pending) RETURNING origin, transitions",
    );
    this.origin = startedAt * 1000;
    this.startTimes = new Float64Array(outline.nodes.length + 1);
  }

  write(bytes: Uint8Array): number {
    if (this.waitingBytes === MOST_WAITING_BYTES) this.work();
    const taken = bytes.subarray(0, MOST_WAITING_BYTES - this.waitingBytes);
    this.waiting.set(taken, this.waitingBytes);
    this.waitingBytes += taken.length;
    return taken.length;
  }

  work(): boolean {
    const { waiting, waitingBytes } = this;
    if (waitingBytes === 0 && this.batches === 0) return false;
    const added = Math.ceil(waitingBytes / BATCH_BYTES);
    const hasTime = added <= 1;
    // A transaction that fails is tried again, so it works on copies.
    const startTimes = this.startTimes.slice();
    this.latest = this.database.transaction(() => {
      for (let start = 0; start < waitingBytes; start += BATCH_BYTES) {
        this.insertBatch.run(this.origin, waiting.subarray(start, Math.min(start + BATCH_BYTES, waitingBytes)));
      }
      return hasTime ? this.insertRows(this.takeBatch.get() as Batch, startTimes) : this.latest;
    })();
    this.startTimes = startTimes;
    this.waitingBytes = 0;
    this.batches += added - Number(hasTime);
    return this.batches > 0;
  }

  seal(): void {
    this.database.exec("DROP TABLE Pending");
  }

  close(): void {
    this.database.close();
  }

  private insertRows(batch: Batch, startTimes: Float64Array): number {
    return unpackBatch(batch, this.latest, (time, uid, status) => {
      this.insertRow.run(time, uid, startTimes[uid] === 0 ? 0 : time - startTimes[uid], status);
      startTimes[uid] = status === RUNNING ? time : 0;
    });
  }
}
