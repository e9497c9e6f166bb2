// rosbag2's storage in SQLite, the default up to Humble. It has a table of topics and one of messages.

import type Sqlite from "better-sqlite3";
import { messageOf } from "../../model/text.ts";
import { isCorruption, loadSqlite } from "../logs/sqlite-log.ts";
import { type MessageSink, unpacked } from "./message-sink.ts";

/** Humble's bags do not hold the definitions of their types, so the form of a message must tell its release. */
const noDefinition = (): string => "";

function readRows(database: Sqlite.Database, sink: MessageSink): void {
  const named = database.prepare<[string], [number, string]>("SELECT id, name FROM topics WHERE type = ?");
  const topics = new Map(named.raw().all(sink.type));
  if (topics.size === 0) return;
  // In the order of writing, since the times of messages go back when a simulation restarts.
  const query = `SELECT id, topic_id, data FROM messages WHERE topic_id IN (${Array(topics.size).fill("?")}) ORDER BY id`;
  const rows = database.prepare<number[], [number, number, Buffer]>(query).raw();
  for (const [id, topic, data] of rows.iterate(...topics.keys())) {
    try {
      sink.message(unpacked(data), topics.get(topic) as string, noDefinition);
    } catch (error) {
      sink.trouble(`is damaged in message ${id} (${messageOf(error)})`, "gap");
    }
  }
}

/** Reads one message at a time, as far as the file is sound. It changes nothing in the file. */
export function readSqliteBag(path: string, sink: MessageSink): void {
  const database = new (loadSqlite("A rosbag in SQLite"))(path, { readonly: true });
  try {
    // Without this, SQLite refuses all of a file that is shorter than its header says.
    database.unsafeMode().pragma("writable_schema = ON");
    readRows(database, sink);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    sink.trouble("is cut off or damaged", "end");
  } finally {
    database.close();
  }
}
