import { parse } from "@foxglove/rosmsg";
import { MessageWriter } from "@foxglove/rosmsg2-serialization";
import { McapWriter, TempBuffer } from "@mcap/core";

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
    const event_log = (isScan ? [] : changes).map(([micros, node_name, uid, previous_status, current_status]) => ({
      ...{ timestamp: stamp(micros), node_name, uid },
      ...{ previous_status, current_status },
    }));
    // A simulation's clock stamps the messages, and it may well stand at 0.
    const data = isScan ? message : pack(serializer.writeMessage({ timestamp: stamp(0), event_log }));
    await writer.addMessage({ channelId: channels.get(topic), sequence: 0, logTime: 0n, publishTime: 0n, data });
  }
  await writer.end();
  return writable.get?.();
}
