import { type Inputs, input, output, t } from "../../index.ts";
import type { PoseStamped } from "../../ros/frames.ts";
import { sameValue } from "../../ros/same-value.ts";
import { changedFields } from "../ports.ts";
import { goalsType, pathType, posesOf, poseType, withPoses } from "../poses.ts";
import { portsIf, type Release } from "../releases.ts";
import { markWaypoints, SKIPPED, waypointPorts } from "../waypoints.ts";
import { nav2Query } from "./nav2-query.ts";

const pathCheck = {
  description: "Succeeds if a path is still free.",
  type: "nav2_msgs/srv/IsPathValid",
  server: "is_path_valid",
};

const pathPort = { path: input(pathType, { optional: true }) };

/** With the defaults of the request's fields. */
const costPorts = {
  max_cost: input(t.unsigned, { default: 254 }),
  consider_unknown_as_obstacle: input(t.boolean, { default: false }),
};

/** Asks the planner whether a path is still free. An empty path is not. */
export const IsPathValid = nav2Query("IsPathValid", (release: Release) => ({
  ...pathCheck,
  hasFixedServer: true,
  ports: {
    ...pathPort,
    // Where the release is not known, the default must be one that need not be sent.
    ...portsIf(release.since("kilted"), {
      ...costPorts,
      max_cost: input(t.unsigned, { default: release.isKnown ? 253 : 254 }),
    }),
  },
  request: (inputs) =>
    inputs.path?.poses.length ? { path: inputs.path, ...changedFields(costPorts, inputs) } : undefined,
  judge: ({ fail }, answer) => answer?.response.is_valid || fail(answer ? "the path is blocked" : "there is no path"),
}));

const checkPorts = {
  ...costPorts,
  layer_name: input(t.string, { default: "" }),
  footprint: input(t.string, { default: "" }),
  stop_at_first_collision: input(t.boolean, { default: true }),
  max_lookahead_distance: input(t.number, { default: -1 }),
};

/** Lyrical's IsPathValid, which also lists the poses that are blocked. */
export const ValidatePath = nav2Query("ValidatePath", () => ({
  ...pathCheck,
  ports: { ...pathPort, ...checkPorts, collision_poses: output(goalsType) },
  request: (inputs) =>
    inputs.path?.poses.length ? { path: inputs.path, ...changedFields(checkPorts, inputs) } : undefined,
  judge({ outputs, fail }, answer) {
    const blocked: number[] = Array.from(answer?.response.invalid_pose_indices ?? []);
    outputs.collision_poses = blocked.flatMap((index) => answer?.request.path.poses[index] ?? []);
    return answer?.response.is_valid || fail(answer ? "the path is blocked" : "there is no path");
  },
}));

const NO_INFORMATION = 255;

const costCheck = { type: "nav2_msgs/srv/GetCosts", server: "/global_costmap/get_cost_global_costmap" };

const occupancyPorts = {
  cost_threshold: input(t.number, { default: 254 }),
  use_footprint: input(t.boolean, { default: true }),
  consider_unknown_as_obstacle: input(t.boolean, { default: false }),
};

function isOccupied(cost: number, inputs: Inputs<typeof occupancyPorts>): boolean {
  return cost >= inputs.cost_threshold && (cost !== NO_INFORMATION || inputs.consider_unknown_as_obstacle);
}

/** SUCCESS if the costmap has an obstacle at a pose. */
export const CheckPoseOccupancy = nav2Query("CheckPoseOccupancy", () => ({
  ...costCheck,
  description: "Succeeds if a pose is occupied.",
  ports: { pose: input(poseType), ...occupancyPorts },
  request: ({ pose, use_footprint }) => ({ poses: [pose], use_footprint }),
  judge: ({ inputs }, answer) => isOccupied(answer?.response.costs[0], inputs),
}));

/** Drops the goals at which the costmap has an obstacle, and marks their waypoints as skipped. */
export const RemoveInCollisionGoals = nav2Query("RemoveInCollisionGoals", () => ({
  ...costCheck,
  description: "Drops the goals that are occupied.",
  ports: { input_goals: input(goalsType), output_goals: output(goalsType), ...occupancyPorts, ...waypointPorts },
  request({ input_goals, use_footprint }) {
    const poses = posesOf(input_goals);
    return poses.length === 0 ? undefined : { poses, use_footprint };
  },
  judge(context, answer) {
    const { inputs, outputs } = context;
    const asked: PoseStamped[] = answer?.request.poses ?? [];
    const occupied = asked.filter((_, index) => isOccupied(answer?.response.costs[index], inputs));
    // The goals may have changed since, so they are matched by pose and not by index.
    const goals = posesOf(inputs.input_goals);
    const dropped = goals.filter((goal) => occupied.some((pose) => sameValue(pose, goal)));
    const problem = markWaypoints(context, dropped, SKIPPED);
    if (problem !== undefined) return context.fail(problem);
    outputs.output_goals = withPoses(
      inputs.input_goals,
      goals.filter((goal) => !dropped.includes(goal)),
    );
    return true;
  },
}));
