import type { Context } from "../index.ts";
import { framesOf, type PoseStamped, TRANSFORM_MAX_AGE_MS } from "../ros/frames.ts";
import { type Readiness, rosOf } from "../ros/needs.ts";
import type { Ros } from "../ros/ros.ts";
import { rosTimeOf } from "../ros/ros-time.ts";
import { type Nav2Env, parametersOf } from "./env.ts";
import { distance } from "./geometry.ts";
import { poseAt } from "./poses.ts";

/** Enough for a localizer that publishes once a second. */
export const FIRST_POSE_MS = 2000;

/** `pose` in `frame`, or why that is not known. `tolerance` is the seconds that a transform may be late by. */
export function poseIn(env: Nav2Env, frame: string, pose: PoseStamped, tolerance?: number): PoseStamped | string {
  if (pose.header.frame_id === frame) return pose;
  if (env?.ros === undefined)
    return `it is in the frame "${pose.header.frame_id}", and env has no ros to find "${frame}" by`;
  const { transform_tolerance, use_sim_time } = parametersOf(env);
  // Once /clock is followed, a paused simulation's transforms do not grow old.
  if (use_sim_time) rosTimeOf(env.ros, true);
  return framesOf(env.ros).poseIn(frame, pose, TRANSFORM_MAX_AGE_MS + 1000 * (tolerance ?? transform_tolerance));
}

function ownPose(env: Nav2Env, baseFrame: string): PoseStamped | string {
  const robotPose = env?.robotPose;
  if (robotPose === undefined) return poseAt(0, 0, 0, baseFrame);
  if (typeof robotPose === "function") return robotPose() ?? "robotPose gave none";
  const topic = env.ros.topic(robotPose.topic, robotPose.type, robotPose.qos);
  const { header, pose } = topic.latest ?? {};
  return topic.fault(robotPose.maxAgeMs ?? Infinity) ?? { header, pose: pose.pose ?? pose };
}

/**
 * The robot's pose in `frame`, or why it is not known. It comes from TF, unless `env` has a `robotPose`. What is left
 * out is taken from the parameters. The first call subscribes.
 */
export function robotPoseIn(
  env: Nav2Env,
  frame?: string,
  baseFrame?: string,
  tolerance?: number,
): PoseStamped | string {
  const { global_frame, robot_base_frame } = parametersOf(env);
  const own = ownPose(env, baseFrame || robot_base_frame);
  const pose = typeof own === "string" ? own : poseIn(env, frame || global_frame, own, tolerance);
  return typeof pose === "string" ? `the robot's pose is not known: ${pose}` : pose;
}

/** The ports of a node that say how to find the robot. */
export interface FrameInputs {
  readonly global_frame?: string;
  readonly robot_base_frame?: string;
  /** TruncatePathLocal's name for `robot_base_frame`, before Lyrical. */
  readonly robot_frame?: string;
  readonly transform_tolerance?: number;
}

/** `robotPoseIn`, for a node: in `frame`, or else in that of its ports. */
export function findRobot(
  context: Pick<Context, "tree"> & { readonly inputs: object },
  env: Nav2Env,
  frame?: string,
): PoseStamped | string {
  const inputs: FrameInputs = context.inputs;
  if (typeof env?.robotPose !== "function") rosOf(context, env);
  const baseFrame = inputs.robot_base_frame || inputs.robot_frame;
  return robotPoseIn(env, frame || inputs.global_frame, baseFrame, inputs.transform_tolerance);
}

/** How far the robot is from `goal`, in the node's `global_frame` or else the goal's; or why that is not known. */
export function distanceFromRobot(
  context: Parameters<typeof findRobot>[0],
  env: Nav2Env,
  goal: PoseStamped,
): number | string {
  const robot = findRobot(context, env, (context.inputs as FrameInputs).global_frame || goal.header.frame_id);
  if (typeof robot === "string") return robot;
  const there = goal.header.frame_id === "" ? goal : poseIn(env, robot.header.frame_id, goal);
  return typeof there === "string" ? `the goal's place is not known: ${there}` : distance(robot, there);
}

export function watchRobotPose(_ros: Ros, inputs: object, env: Nav2Env): Readiness | undefined {
  if (typeof env.robotPose === "function") return undefined;
  const { global_frame, robot_base_frame, robot_frame }: FrameInputs = inputs;
  const isKnown = () => typeof robotPoseIn(env, global_frame, robot_base_frame || robot_frame) !== "string";
  return isKnown() ? undefined : (waitedMs) => waitedMs >= FIRST_POSE_MS || isKnown();
}
