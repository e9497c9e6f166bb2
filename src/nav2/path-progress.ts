import { condition, input, output, syncAction, t } from "../index.ts";
import type { PoseStamped } from "../ros/frames.ts";
import { withNeed } from "../ros/needs.ts";
import { sameValue } from "../ros/same-value.ts";
import type { Nav2Env } from "./env.ts";
import { optionalText } from "./nav2-action.ts";
import { type Path, pathType, poseType } from "./poses.ts";
import { robotPoseIn, watchRobotPose } from "./robot-pose.ts";

type Poses = readonly PoseStamped[];

/** How far along its path the robot was last found. */
interface Place {
  path?: Path;
  index: number;
}

const memory = (): Place => ({ index: 0 });

function distance({ pose: { position: a } }: PoseStamped, { pose: { position: b } }: PoseStamped): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function angle({ pose: { orientation: a } }: PoseStamped, { pose: { orientation: b } }: PoseStamped): number {
  return 2 * Math.acos(Math.min(1, Math.abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)));
}

/** The first index that is more than `length` along the path from `start`, or one step past the path's end. */
function beyond(poses: Poses, start: number, length: number, step: 1 | -1 = 1): number {
  let index = start + step;
  for (let walked = 0; index >= 0 && index < poses.length; index += step) {
    walked += distance(poses[index - step], poses[index]);
    if (walked > length) break;
  }
  return index;
}

/** Finds the nearest pose. A finite `reach` looks only so far ahead of the last one, since a path may cross itself. */
function locate(place: Place, path: Path, reach: number, distanceTo: (pose: PoseStamped) => number): number {
  if (reach === Infinity || !sameValue(path, place.path)) place.index = 0;
  place.path = path;
  const end = beyond(path.poses, place.index, reach);
  let least = Infinity;
  for (let index = place.index; index < end; index++) {
    const gap = distanceTo(path.poses[index]);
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
      const { path, proximity_threshold, max_robot_pose_search_dist } = context.inputs;
      if (!path?.poses.length) return context.fail("there is no path");
      const robot = robotPoseIn(env, path.header.frame_id);
      if (typeof robot === "string") return context.fail(robot);
      const reach = unlimitedIfNegative(max_robot_pose_search_dist);
      const nearest = locate(context.memory, path, reach, (pose) => distance(robot, pose));
      return proximity_threshold > 0 && beyond(path.poses, nearest, proximity_threshold) === path.poses.length;
    },
  }),
  watchRobotPose,
);

/** Cuts out the part of a path that is around the robot, or around `pose`. */
export const TruncatePathLocal = withNeed(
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
      robot_base_frame: optionalText,
      /** Humble's name for `robot_base_frame`. */
      robot_frame: optionalText,
      transform_tolerance: input(t.number, { default: 0.2 }),
    },
    memory,
    tick(context, env: Nav2Env) {
      const { inputs, outputs } = context;
      const { input_path: path, angular_distance_weight: weight } = inputs;
      if (path.poses.length === 0) {
        outputs.output_path = path;
        return "SUCCESS";
      }
      const robot = inputs.pose ?? robotPoseIn(env, path.header.frame_id);
      if (typeof robot === "string") return context.fail(robot);
      const nearest = locate(context.memory, path, inputs.max_robot_pose_search_dist ?? Infinity, (pose) =>
        Math.hypot(distance(robot, pose), weight && weight * angle(robot, pose)),
      );
      const first = beyond(path.poses, nearest, inputs.distance_backward, -1) + 1;
      const end = beyond(path.poses, nearest, unlimitedIfNegative(inputs.distance_forward));
      outputs.output_path = { header: path.header, poses: path.poses.slice(first, end) };
      return "SUCCESS";
    },
  }),
  watchRobotPose,
);
