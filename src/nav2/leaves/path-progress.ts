import { condition, input, output, syncAction, t } from "../../index.ts";
import type { PoseStamped } from "../../ros/frames.ts";
import { withNeed } from "../../ros/needs.ts";
import type { Nav2Env } from "../env.ts";
import { angle, beyond, distance, samePath } from "../geometry.ts";
import { optionalText } from "../ports.ts";
import { type Path, pathType, poseType } from "../poses.ts";
import { byRelease, portsIf } from "../releases.ts";
import { findRobot, poseIn, watchRobotPose } from "../robot-pose.ts";

/** How far along its path the robot was last found. */
interface Place {
  path?: Path;
  index: number;
}

const memory = (): Place => ({ index: 0 });

/** Finds the nearest pose. A finite `reach` looks only so far ahead of the last one, since a path may cross itself. */
function locate(place: Place, path: Path, reach: number, distanceTo: (pose: PoseStamped) => number): number {
  const { poses } = path;
  if (reach === Infinity || place.index >= poses.length || !samePath(path, place.path)) place.index = 0;
  place.path = path;
  const end = beyond(poses, place.index, reach);
  let least = Infinity;
  for (let index = place.index; index < end; index++) {
    const gap = distanceTo(poses[index]);
    if (gap > least) continue;
    least = gap;
    place.index = index;
  }
  return place.index;
}

const unlimitedIfNegative = (length: number): number => (length < 0 ? Infinity : length);

/** SUCCESS if less than `proximity_threshold` metres of the path lie ahead of the robot. */
export const IsGoalNearby = withNeed(
  condition("IsGoalNearby", {
    description: "Succeeds if little of the path is left.",
    ports: {
      path: input(pathType, { optional: true }),
      proximity_threshold: input(t.number, { default: 1 }),
      max_robot_pose_search_dist: input(t.number, { default: -1 }),
      global_frame: optionalText,
      robot_base_frame: optionalText,
    },
    memory,
    tick(context, env: Nav2Env) {
      const { path, proximity_threshold, max_robot_pose_search_dist, global_frame } = context.inputs;
      if (!path?.poses.length) return context.fail("there is no path");
      const found = findRobot(context, env, global_frame || path.header.frame_id);
      const robot =
        typeof found === "string" ? found : poseIn(env, path.header.frame_id || found.header.frame_id, found);
      if (typeof robot === "string") return context.fail(robot);
      const reach = unlimitedIfNegative(max_robot_pose_search_dist);
      const nearest = locate(context.memory, path, reach, (pose) => distance(robot, pose));
      return proximity_threshold > 0 && beyond(path.poses, nearest, proximity_threshold) === path.poses.length;
    },
  }),
  watchRobotPose,
);

/** Cuts out the part of a path that is around the robot, or around `pose`. */
export const TruncatePathLocal = byRelease((release) =>
  withNeed(
    syncAction("TruncatePathLocal", {
      description: "Cuts out the part of a path around the robot.",
      ports: {
        input_path: input(pathType),
        output_path: output(pathType),
        distance_forward: input(t.number, { default: 8 }),
        distance_backward: input(t.number, { default: 4 }),
        pose: input(poseType, { optional: true }),
        angular_distance_weight: input(t.number, { default: 0 }),
        max_robot_pose_search_dist: input(t.number, { optional: true }),
        ...portsIf(release.since("lyrical"), { robot_base_frame: optionalText }),
        ...portsIf(release.until("kilted"), {
          robot_frame: release.isKnown ? input(t.string, { default: "base_link" }) : optionalText,
        }),
        transform_tolerance: input(t.number, { default: 0.2 }),
      },
      memory,
      tick(context, env: Nav2Env) {
        const { inputs, outputs } = context;
        const { input_path: path, angular_distance_weight: weight, distance_forward } = inputs;
        if (path.poses.length === 0) {
          outputs.output_path = path;
          return "SUCCESS";
        }
        const robot = inputs.pose ?? findRobot(context, env, path.header.frame_id);
        if (typeof robot === "string") return context.fail(robot);
        const nearest = locate(
          context.memory,
          path,
          inputs.max_robot_pose_search_dist ?? Infinity,
          (pose) => distance(robot, pose) ** 2 + (weight && (weight * angle(robot, pose)) ** 2),
        );
        const first = beyond(path.poses, nearest, inputs.distance_backward, -1) + 1;
        const end = beyond(
          path.poses,
          nearest,
          release.since("lyrical") ? unlimitedIfNegative(distance_forward) : distance_forward,
        );
        outputs.output_path = { header: path.header, poses: path.poses.slice(first, end) };
        return "SUCCESS";
      },
    }),
    watchRobotPose,
  ),
);

/** SUCCESS while the controller's `tracking_feedback` is within bounds, and before there is any. */
export const IsWithinPathTrackingBounds = condition("IsWithinPathTrackingBounds", {
  description: "Succeeds while the robot keeps near its path.",
  ports: {
    max_error_left: input(t.number, { default: 0.5, description: "Metres" }),
    max_error_right: input(t.number, { default: 0.5, description: "Metres" }),
    max_error_heading: input(t.number, { default: 3.14, description: "Radians" }),
    tracking_feedback: input(t.any, { optional: true }),
  },
  tick({ inputs, fail }) {
    const feedback = (inputs.tracking_feedback ?? {}) as Record<string, number | undefined>;
    const { position_tracking_error: offset = 0, heading_tracking_error: heading = 0 } = feedback;
    const [side, limit] = offset >= 0 ? ["left", inputs.max_error_left] : ["right", inputs.max_error_right];
    if (!(Math.abs(offset) <= Math.abs(limit))) return fail(`the robot is too far ${side} of its path`);
    return (
      Math.abs(heading) <= Math.abs(inputs.max_error_heading) || fail("the robot points too far away from its path")
    );
  },
});
