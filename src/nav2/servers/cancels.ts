import { optionalText } from "../ports.ts";
import { ZERO } from "../poses.ts";
import { nav2Service } from "./nav2-service.ts";

/** Defines a node that cancels every goal of an action, whoever sent it. It succeeds although there was none. */
function cancelling(id: string, action: string) {
  return nav2Service(id, () => ({
    description: `Cancels all goals of ${action}.`,
    type: "action_msgs/srv/CancelGoal",
    ports: { server_name: optionalText },
    server: (inputs) => `${inputs.server_name || action}/_action/cancel_goal`,
    // Nav2 gives the present time, but ours need not agree with the robot's. Zeros mean all goals.
    request: () => ({ goal_info: { goal_id: { uuid: new Uint8Array(16) }, stamp: ZERO } }),
  }));
}

/** Cancels all goals of `assisted_teleop`. */
export const CancelAssistedTeleop = cancelling("CancelAssistedTeleop", "assisted_teleop");
/** Cancels all goals of `backup`. */
export const CancelBackUp = cancelling("CancelBackUp", "backup");
/** Cancels all goals of `compute_and_track_route`. */
export const CancelComputeAndTrackRoute = cancelling("CancelComputeAndTrackRoute", "compute_and_track_route");
/** Cancels all goals of `follow_path`. */
export const CancelControl = cancelling("CancelControl", "follow_path");
/** Cancels all goals of `drive_on_heading`. */
export const CancelDriveOnHeading = cancelling("CancelDriveOnHeading", "drive_on_heading");
/** Cancels all goals of `follow_object`. */
export const CancelFollowObject = cancelling("CancelFollowObject", "follow_object");
/** Cancels all goals of `spin`. */
export const CancelSpin = cancelling("CancelSpin", "spin");
/** Cancels all goals of `wait`. */
export const CancelWait = cancelling("CancelWait", "wait");
