import { input, output, t } from "../../index.ts";
import type { Message } from "../../ros/transport.ts";
import { changedFields, optionalText } from "../ports.ts";
import { goalsFor, goalsType, posesOf, poseType } from "../poses.ts";
import type { Release } from "../releases.ts";
import { nav2Action } from "./nav2-action.ts";

/** Drives to a pose. */
export const NavigateToPose = nav2Action("NavigateToPose", () => ({
  description: "Drives to a pose.",
  server: "navigate_to_pose",
  unknownCode: 9000,
  ports: { goal: input(poseType), behavior_tree: optionalText },
  goal: ({ inputs }) => ({ pose: inputs.goal, behavior_tree: inputs.behavior_tree ?? "" }),
}));

/** Drives through poses without stopping. */
export const NavigateThroughPoses = nav2Action("NavigateThroughPoses", (release: Release) => ({
  description: "Drives through poses without stopping.",
  server: "navigate_through_poses",
  unknownCode: 9100,
  ports: { goals: input(goalsType), behavior_tree: optionalText },
  goal: ({ inputs }) => ({ poses: goalsFor(release, inputs.goals), behavior_tree: inputs.behavior_tree ?? "" }),
}));

const loopPorts = {
  number_of_loops: input(t.unsigned, { default: 0 }),
  goal_index: input(t.unsigned, { default: 0 }),
};

/** Humble gives indexes, and later versions give messages that hold one. */
function missedIn(result: Message | undefined): number[] | undefined {
  return result?.missed_waypoints?.map((missed: Message) => missed.waypoint_index ?? missed.index ?? missed);
}

/** Stops at each pose in turn. The server may succeed although it has missed some, which it lists by index. */
export const FollowWaypoints = nav2Action("FollowWaypoints", () => ({
  description: "Stops at each pose in turn.",
  server: "follow_waypoints",
  unknownCode: 600,
  errorsSince: ["humble", "humble"],
  ports: {
    goals: input(goalsType),
    ...loopPorts,
    current_waypoint: output(t.unsigned),
    missed_waypoints: output(t.array(t.integer)),
  },
  goal: ({ inputs }) => ({ poses: posesOf(inputs.goals), ...changedFields(loopPorts, inputs) }),
  onFeedback({ outputs }, feedback) {
    outputs.current_waypoint = feedback.current_waypoint;
  },
  onResult({ outputs }, result) {
    outputs.missed_waypoints = missedIn(result);
  },
  onFailure({ outputs }, { result }) {
    outputs.missed_waypoints = missedIn(result);
  },
}));
