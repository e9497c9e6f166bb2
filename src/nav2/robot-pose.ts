import { framesOf, type PoseStamped, TRANSFORM_MAX_AGE_MS } from "../ros/frames.ts";
import type { Readiness } from "../ros/needs.ts";
import type { Ros } from "../ros/ros.ts";
import { rosTimeOf } from "../ros/ros-time.ts";
import { type Nav2Env, parametersOf } from "./env.ts";
import { poseAt } from "./poses.ts";

/** Enough for a localizer that speaks once a second. */
const FIRST_POSE_MS = 2000;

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

export function watchRobotPose(_ros: Ros, _inputs: unknown, env: Nav2Env): Readiness | undefined {
  if (typeof env.robotPose === "function") return undefined;
  const isKnown = () => typeof robotPoseIn(env) !== "string";
  return isKnown() ? undefined : (waitedMs) => waitedMs >= FIRST_POSE_MS || isKnown();
}
