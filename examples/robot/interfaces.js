// The fields of Nav2's goals and requests, by release. A bridge refuses any other.
import { nav2Releases } from "tickwood/nav2";

const MOTION = { target: "Point", speed: "double", time_allowance: "Duration" };
const UNCHECKED = { disable_collision_checks: "bool" };
const PLAN = { start: "PoseStamped", planner_id: "string", use_start: "bool" };
const ENDS = {
  start_id: "int32",
  goal_id: "int32",
  start: "PoseStamped",
  goal: "PoseStamped",
  use_start: "bool",
  use_poses: "bool",
};
const PLUGINS = { plugins: "list" };
const REGION = { reset_distance: "double" };

/** For each type, the fields that each release brought. A release before the first lacks the type. */
const FIELDS = {
  NavigateToPose: { humble: { pose: "PoseStamped", behavior_tree: "string" } },
  NavigateThroughPoses: { humble: { poses: "PoseStamped[]", behavior_tree: "string" }, kilted: { poses: "Goals" } },
  FollowWaypoints: { humble: { poses: "PoseStamped[]" }, jazzy: { number_of_loops: "int32", goal_index: "int32" } },
  ComputePathToPose: { humble: { goal: "PoseStamped", ...PLAN }, lyrical: { viapoints: "PoseStamped[]" } },
  ComputePathThroughPoses: { humble: { goals: "PoseStamped[]", ...PLAN }, kilted: { goals: "Goals" } },
  SmoothPath: {
    humble: { path: "Path", smoother_id: "string", max_smoothing_duration: "Duration", check_for_collisions: "bool" },
  },
  ComputeRoute: { humble: ENDS },
  ComputeAndTrackRoute: { humble: ENDS },
  FollowPath: {
    humble: { path: "Path", controller_id: "string", goal_checker_id: "string" },
    jazzy: { progress_checker_id: "string" },
    lyrical: { path_handler_id: "string" },
  },
  Spin: { humble: { target_yaw: "double", time_allowance: "Duration" }, kilted: UNCHECKED },
  BackUp: { humble: MOTION, kilted: UNCHECKED },
  DriveOnHeading: { humble: MOTION, kilted: UNCHECKED },
  Wait: { humble: { time: "Duration" } },
  AssistedTeleop: { humble: { time_allowance: "Duration" } },
  FollowObject: { lyrical: { pose_topic: "string", tracked_frame: "string", max_duration: "Duration" } },
  DockRobot: {
    jazzy: {
      use_dock_id: "bool",
      dock_id: "string",
      dock_pose: "PoseStamped",
      dock_type: "string",
      max_staging_time: "double",
      navigate_to_staging_pose: "bool",
    },
  },
  UndockRobot: { jazzy: { dock_type: "string", max_undocking_time: "double" } },
  ClearEntireCostmap: { humble: {}, lyrical: PLUGINS },
  ClearCostmapExceptRegion: { humble: REGION, lyrical: PLUGINS },
  ClearCostmapAroundRobot: { humble: REGION, lyrical: PLUGINS },
  ClearCostmapAroundPose: { jazzy: { pose: "PoseStamped", ...REGION }, lyrical: PLUGINS },
  IsPathValid: {
    humble: { path: "Path" },
    kilted: { max_cost: "int32", consider_unknown_as_obstacle: "bool" },
    lyrical: {
      layer_name: "string",
      footprint: "string",
      stop_at_first_collision: "bool",
      max_lookahead_distance: "double",
    },
  },
  GetCosts: { kilted: { use_footprint: "bool", poses: "PoseStamped[]" } },
  Toggle: { jazzy: { enable: "bool" } },
};

/** Returns the function that says whether `release` is a given one or later. */
export function sinceFor(release) {
  if (!nav2Releases.includes(release)) throw new RangeError(`${release} is none of ${nav2Releases.join(", ")}.`);
  return (first) => nav2Releases.indexOf(release) >= nav2Releases.indexOf(first);
}

/** The fields of a type, or nothing if the release lacks it. */
export function fieldsOf(type, since) {
  const parts = Object.entries(FIELDS[type]).flatMap(([first, fields]) => (since(first) ? [fields] : []));
  return parts.length === 0 ? undefined : Object.assign({}, ...parts);
}
