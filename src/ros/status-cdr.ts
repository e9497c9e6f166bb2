import type { Message } from "./transport.ts";

export const STATUS_TYPE = "action_msgs/msg/GoalStatusArray";

const LIST_AT = 8;
/** A UUID, a stamp of two words, and the status with its padding. */
const ENTRY_BYTES = 28;
const UUID_BYTES = 16;
const STATUS_AT = 24;

/**
 * Reads an action's list of goals from its serialized form, less the stamps. Nav2 lists each goal for 15 minutes, and a
 * bridge or rclnodejs would take longer to convert those lists than to do all else.
 */
export function readStatusList(bytes: Uint8Array): Message {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const count = Math.min(view.getUint32(4, (bytes[1] & 1) === 1), Math.ceil((bytes.length - LIST_AT) / ENTRY_BYTES));
  const status_list = Array.from({ length: count }, (_, index) => {
    const at = LIST_AT + index * ENTRY_BYTES;
    return { goal_info: { goal_id: { uuid: bytes.subarray(at, at + UUID_BYTES) } }, status: bytes[at + STATUS_AT] };
  });
  return { status_list };
}
