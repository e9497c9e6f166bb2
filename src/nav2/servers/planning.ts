import { type Context, input, output, t } from "../../index.ts";
import { millisecondsOf } from "../../ros/ros-time.ts";
import { changedFields, pluginId } from "../ports.ts";
import { duration, EMPTY_PATH, goalsFor, goalsType, type Path, pathType, posesOf, poseType } from "../poses.ts";
import { portsIf, type Release } from "../releases.ts";
import { nav2Action } from "./nav2-action.ts";

/** After a pause FollowPath starts again at once, on the path that it had. */
export const isPause = ({ haltCause }: Pick<Context, "haltCause">): boolean => haltCause?.kind === "pause";

/** Plans a path. Unless it succeeds, `path` is emptied, so that nobody follows an old one. */
export const ComputePathToPose = nav2Action("ComputePathToPose", (release: Release) => ({
  description: "Plans a path to a pose.",
  server: "compute_path_to_pose",
  unknownCode: 200,
  onResultLost: "resend",
  ports: {
    goal: input(poseType),
    start: input(poseType, { optional: true }),
    ...portsIf(release.since("jazzy"), { use_start: input(t.boolean, { optional: true }) }),
    ...portsIf(release.since("lyrical"), { viapoints: input(goalsType, { optional: true }) }),
    planner_id: pluginId,
    path: output(pathType),
  },
  goal: ({ inputs: { goal, start, use_start = true, viapoints, planner_id } }) => ({
    goal,
    planner_id,
    ...(use_start && start && { start, use_start }),
    ...(viapoints && { viapoints: posesOf(viapoints) }),
  }),
  onResult({ outputs }, result) {
    outputs.path = result.path;
  },
  onFailure({ outputs }) {
    outputs.path = EMPTY_PATH;
  },
  onHalted(context) {
    if (!isPause(context)) context.outputs.path = EMPTY_PATH;
  },
}));

const ALL_GOALS = -1;

/** Plans a path through several poses. A failure empties `path` and, from Kilted on, so does a halt. */
export const ComputePathThroughPoses = nav2Action("ComputePathThroughPoses", (release: Release) => {
  const hasIndex = release.since("lyrical");
  function write(outputs: { path?: Path; last_reached_index?: number }, path: Path, index = ALL_GOALS): void {
    outputs.path = path;
    if (hasIndex) outputs.last_reached_index = index;
  }
  return {
    description: "Plans a path through poses.",
    server: "compute_path_through_poses",
    unknownCode: 300,
    onResultLost: "resend",
    ports: {
      goals: input(goalsType),
      start: input(poseType, { optional: true }),
      planner_id: pluginId,
      path: output(pathType),
      ...portsIf(hasIndex, { last_reached_index: output(t.integer) }),
    },
    goal: ({ inputs: { goals, start, planner_id } }) => ({
      goals: goalsFor(release, goals),
      planner_id,
      ...(start && { start, use_start: true }),
    }),
    onResult: ({ outputs }, result) => write(outputs, result.path, result.last_reached_index),
    onFailure: ({ outputs }) => write(outputs, EMPTY_PATH),
    onHalted(context) {
      if (release.since("kilted") && !isPause(context)) write(context.outputs, EMPTY_PATH);
    },
  };
});

/** Smooths a path. A failure leaves `smoothed_path` as it was. */
export const SmoothPath = nav2Action("SmoothPath", () => ({
  description: "Smooths a path.",
  server: "smooth_path",
  unknownCode: 500,
  onResultLost: "resend",
  ports: {
    unsmoothed_path: input(pathType),
    max_smoothing_duration: input(t.number, { default: 3, description: "Seconds" }),
    check_for_collisions: input(t.boolean, { default: false }),
    smoother_id: pluginId,
    smoothed_path: output(pathType),
    smoothing_duration: output(t.number, { description: "Seconds" }),
    was_completed: output(t.boolean),
  },
  goal: ({ inputs: { unsmoothed_path, max_smoothing_duration, check_for_collisions, smoother_id } }) => ({
    path: unsmoothed_path,
    max_smoothing_duration: duration(max_smoothing_duration),
    check_for_collisions,
    smoother_id,
  }),
  onResult({ outputs }, result) {
    outputs.smoothed_path = result.path;
    outputs.smoothing_duration = millisecondsOf(result.smoothing_duration) / 1000;
    outputs.was_completed = result.was_completed;
  },
}));

const newerPlugins = { progress_checker_id: pluginId, path_handler_id: pluginId };

/** Follows a path. A new path or plugin replaces the running goal, so the robot does not stop; an empty path does not. */
export const FollowPath = nav2Action("FollowPath", (release: Release) => {
  const isTracked = release.since("lyrical");
  function track({ outputs }: { outputs: { tracking_feedback?: unknown } }, feedback?: unknown): void {
    if (isTracked) outputs.tracking_feedback = feedback;
  }
  const plugins = {
    controller_id: pluginId,
    goal_checker_id: pluginId,
    ...portsIf(release.since("jazzy"), { progress_checker_id: pluginId }),
    ...portsIf(isTracked, { path_handler_id: pluginId }),
  };
  return {
    description: "Follows a path, and takes up a new one on the way.",
    server: "follow_path",
    unknownCode: 100,
    onResultLost: "succeed",
    ports: { path: input(pathType), ...plugins, ...portsIf(isTracked, { tracking_feedback: output(t.any) }) },
    goal({ inputs }) {
      const { path, controller_id, goal_checker_id } = inputs;
      return { path, controller_id, goal_checker_id, ...changedFields(newerPlugins, inputs) };
    },
    replaceOn: ["path", ...(Object.keys(plugins) as (keyof typeof plugins)[])],
    canReplace: ({ inputs }) => inputs.path.poses.length > 0,
    // Feedback that nobody reads must not cost a tick.
    onFeedback: isTracked ? (context, feedback) => track(context, feedback.tracking_feedback) : undefined,
    onResult: (context) => track(context),
    onFailure: (context) => track(context),
  };
});
