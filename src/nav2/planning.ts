import { input, output, t } from "../index.ts";
import { changedFields, nav2Action } from "./nav2-action.ts";
import { EMPTY_PATH, goalsType, pathType, posesOf, poseType } from "./poses.ts";

const pluginId = input(t.string, { default: "" });

/** Plans a path. Unless it succeeds, `path` is emptied, so that nobody follows an old one. */
export const ComputePathToPose = nav2Action("ComputePathToPose", {
  description: "Plans a path to a pose.",
  server: "compute_path_to_pose",
  unknownCode: 200,
  ports: {
    goal: input(poseType),
    start: input(poseType, { optional: true }),
    use_start: input(t.boolean, { optional: true }),
    viapoints: input(goalsType, { optional: true }),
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
  onHalted({ outputs, haltCause }) {
    // After a pause FollowPath starts again at once, on the path that it had.
    if (haltCause?.kind !== "pause") outputs.path = EMPTY_PATH;
  },
});

const newerPlugins = { progress_checker_id: pluginId, path_handler_id: pluginId };

/** Follows a path. A new path or plugin replaces the running goal, so the robot does not stop; an empty path does not. */
export const FollowPath = nav2Action("FollowPath", {
  description: "Follows a path, and takes up a new one on the way.",
  server: "follow_path",
  unknownCode: 100,
  ports: {
    path: input(pathType),
    controller_id: pluginId,
    goal_checker_id: pluginId,
    ...newerPlugins,
    tracking_feedback: output(t.any),
  },
  goal({ inputs }) {
    const { path, controller_id, goal_checker_id } = inputs;
    return { path, controller_id, goal_checker_id, ...changedFields(newerPlugins, inputs) };
  },
  replaceOn: ["path", "controller_id", "goal_checker_id", "progress_checker_id", "path_handler_id"],
  canReplace: ({ inputs }) => inputs.path.poses.length > 0,
  onFeedback({ outputs }, feedback) {
    outputs.tracking_feedback = feedback.tracking_feedback;
  },
  onResult({ outputs }) {
    outputs.tracking_feedback = undefined;
  },
  onFailure({ outputs }) {
    outputs.tracking_feedback = undefined;
  },
});
