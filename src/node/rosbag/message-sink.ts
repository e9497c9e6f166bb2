import { decompress as unzstd } from "fzstd";

/** Who reads a bag's messages of one type. */
export interface MessageSink {
  /** As ROS 2 names it. */
  readonly type: string;
  /** `definition` gives the type as the bag has it, or "" if it has none. Throws if the message is damaged. */
  message(data: Uint8Array, topic: string, definition: () => string): void;
  /** Something could not be read. `problem` goes on from "The file", and after the `end` nothing more was read. */
  trouble(problem: string, kind: "gap" | "end"): void;
}

const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];

/** rosbag2 can compress each message by itself. */
export function unpacked(data: Uint8Array): Uint8Array {
  return ZSTD_MAGIC.every((byte, index) => data[index] === byte) ? unzstd(data) : data;
}
