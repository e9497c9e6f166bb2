import { type Context, input, output } from "../index.ts";
import type { PoseStamped } from "../ros/frames.ts";
import { sameValue } from "../ros/same-value.ts";
import { messageType } from "./message-type.ts";

/** `nav2_msgs/msg/WaypointStatus`. */
export interface WaypointStatus {
  readonly waypoint_status: number;
  readonly waypoint_index: number;
  readonly waypoint_pose: PoseStamped;
  readonly error_code?: number;
  readonly error_msg?: string;
}

export const PENDING = 0;
export const COMPLETED = 1;
export const SKIPPED = 2;
export const FAILED = 3;

const statusesType = messageType<readonly WaypointStatus[]>("std::vector<nav2_msgs::msg::WaypointStatus>", {
  is: Array.isArray,
});

export const waypointPorts = {
  input_waypoint_statuses: input(statusesType, { optional: true }),
  output_waypoint_statuses: output(statusesType),
};

/** Gives each of `goals` that status, if the node has statuses to keep. Returns what is wrong, if one is not pending. */
export function markWaypoints(
  { inputs, outputs }: Pick<Context<typeof waypointPorts>, "inputs" | "outputs">,
  goals: readonly PoseStamped[],
  waypoint_status: number,
): string | undefined {
  const statuses = inputs.input_waypoint_statuses?.slice();
  if (statuses === undefined) return undefined;
  for (const goal of goals) {
    const index = statuses.findIndex((each) => each.waypoint_status === PENDING && sameValue(each.waypoint_pose, goal));
    const { x, y } = goal.pose.position;
    if (index < 0) return `input_waypoint_statuses has no pending waypoint for the goal at ${x}, ${y}`;
    statuses[index] = { ...statuses[index], waypoint_status };
  }
  outputs.output_waypoint_statuses = statuses;
  return undefined;
}
