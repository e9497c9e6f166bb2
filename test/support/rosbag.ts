import { parse } from "@foxglove/rosmsg";
import { MessageWriter } from "@foxglove/rosmsg2-serialization";
import { McapWriter, TempBuffer } from "@mcap/core";
import { Database } from "./native.ts";

// The messages are serialized by a library that shares no code with the reader.

const LINE = `\n${"=".repeat(80)}\n`;

function definitionOf(hasUids) {
  const uid = hasUids ? "uint16 uid\n" : "";
  return [
    "builtin_interfaces/Time timestamp\nBehaviorTreeStatusChange[] event_log",
    `MSG: nav2_msgs/BehaviorTreeStatusChange\nbuiltin_interfaces/Time timestamp\nstring node_name\n${uid}string previous_status\nstring current_status`,
    "MSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec",
  ].join(LINE);
}

const stamp = (micros) => ({ sec: Math.floor(micros / 1e6), nanosec: (micros % 1e6) * 1000 });

function serialize(serializer, changes) {
  const event_log = changes.map(([micros, node_name, uid, previous_status, current_status]) => ({
    ...{ timestamp: stamp(micros), node_name, uid },
    ...{ previous_status, current_status },
  }));
  // A simulation's clock stamps the messages, and it may well stand at 0.
  return serializer.writeMessage({ timestamp: stamp(0), event_log });
}

/** The bytes of a bag in SQLite, with Humble's tables. A message is a list of changes, or bytes on `/scan`. */
export function db3Of(messages, { hasUids = false, pack = (bytes) => bytes } = {}) {
  const serializer = new MessageWriter(parse(definitionOf(hasUids), { ros2: true }));
  const database = new Database(":memory:").exec(`
    CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT, offered_qos_profiles TEXT);
    CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
    CREATE INDEX timestamp_idx ON messages (timestamp ASC);
    INSERT INTO topics VALUES (1, '/scan', 'sensor_msgs/msg/LaserScan', 'cdr', ''),
      (2, '/behavior_tree_log', 'nav2_msgs/msg/BehaviorTreeLog', 'cdr', '');`);
  const insert = database.prepare("INSERT INTO messages (topic_id, timestamp, data) VALUES (?, 0, ?)");
  for (const message of messages) {
    if (message instanceof Uint8Array) insert.run(1, message);
    else insert.run(2, pack(serialize(serializer, message)));
  }
  const bytes = database.serialize();
  database.close();
  return bytes;
}

/**
 * The bytes of an MCAP file. A message is a list of `[microseconds, name, uid, from, to]` on `/behavior_tree_log`,
 * `{ topic, changes }`, or bytes on `/scan`. Other options go to the library's writer.
 */
export async function mcapOf(
  messages,
  { hasUids = true, hasDefinition = true, pack = (bytes) => bytes, ...options } = {},
) {
  const writable = options.writable ?? new TempBuffer();
  const writer = new McapWriter({ ...options, writable });
  await writer.start({ profile: "ros2", library: "test" });
  const definition = definitionOf(hasUids);
  const serializer = new MessageWriter(parse(definition, { ros2: true }));
  const channels = new Map();
  for (const message of messages) {
    const isScan = message instanceof Uint8Array;
    const { topic = isScan ? "/scan" : "/behavior_tree_log", changes = message } = message;
    if (!channels.has(topic)) {
      const schemaId = await writer.registerSchema({
        name: isScan ? "sensor_msgs/msg/LaserScan" : "nav2_msgs/msg/BehaviorTreeLog",
        encoding: hasDefinition ? "ros2msg" : "unknown",
        data: Buffer.from(hasDefinition && !isScan ? definition : ""),
      });
      channels.set(
        topic,
        await writer.registerChannel({ schemaId, topic, messageEncoding: "cdr", metadata: new Map() }),
      );
    }
    const data = isScan ? message : pack(serialize(serializer, changes));
    await writer.addMessage({ channelId: channels.get(topic), sequence: 0, logTime: 0n, publishTime: 0n, data });
  }
  await writer.end();
  return writable.get?.();
}
