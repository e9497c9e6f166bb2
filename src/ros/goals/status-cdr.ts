import { codecOf } from "../cdr.ts";

export const STATUS_TYPE = "action_msgs/msg/GoalStatusArray";

const goalInfo = [
  { name: "goal_id", type: [{ name: "uuid", type: "uint8", length: 16 }] },
  {
    name: "stamp",
    type: [
      { name: "sec", type: "int32" },
      { name: "nanosec", type: "uint32" },
    ],
  },
];

/**
 * Reads an action's list of goals from its serialized form. Nav2 lists each goal for 15 minutes, and a bridge would take
 * longer to convert those lists than to do all else.
 */
export const readStatusList = codecOf([
  {
    name: "status_list",
    type: [
      { name: "goal_info", type: goalInfo },
      { name: "status", type: "int8" },
    ],
    length: "any",
  },
]).read;
