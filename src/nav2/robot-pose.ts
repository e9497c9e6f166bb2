import type { Context } from "../index.ts";
import { type Readiness, type RosEnv, rosOf } from "../ros/needs.ts";
import type { Ros } from "../ros/ros.ts";
import { firstMessage } from "../ros/ros-topics.ts";
import type { Qos } from "../ros/transport.ts";
import type { PoseStamped } from "./poses.ts";

/** A topic that gives the robot's pose: a `PoseStamped`, a `PoseWithCovarianceStamped` or an `Odometry`. */
export interface PoseTopic {
  readonly topic: string;
  readonly type: string;
  readonly qos?: Qos;
  /** Any age will do unless this is given, since a localizer may be silent while the robot stands still. */
  readonly maxAgeMs?: number;
}

/** What Nav2's nodes need of a tree's `env`. */
export interface Nav2Env extends RosEnv {
  /** Where the robot's own pose comes from, in the frame of its paths; the topic `amcl_pose` unless given. */
  readonly robotPose?: PoseTopic | (() => PoseStamped | undefined);
}

const AMCL: PoseTopic = {
  topic: "amcl_pose",
  type: "geometry_msgs/msg/PoseWithCovarianceStamped",
  qos: { durability: "transient_local", depth: 1 },
};

export function watchRobotPose(ros: Ros, _inputs: unknown, { robotPose = AMCL }: Nav2Env): Readiness | undefined {
  if (typeof robotPose === "function") return undefined;
  return firstMessage(ros.topic(robotPose.topic, robotPose.type, robotPose.qos));
}

function latestPose(context: Pick<Context, "tree">, env: Nav2Env): PoseStamped | string {
  const { robotPose = AMCL } = env ?? {};
  if (typeof robotPose === "function") return robotPose() ?? "robotPose gave none";
  const topic = rosOf(context, env).topic(robotPose.topic, robotPose.type, robotPose.qos);
  const { header, pose } = topic.latest ?? {};
  return topic.fault(robotPose.maxAgeMs ?? Infinity) ?? { header, pose: pose.pose ?? pose };
}

/** The robot's pose in `frame`, or why it is not known. */
export function robotPoseIn(frame: string, context: Pick<Context, "tree">, env: Nav2Env): PoseStamped | string {
  const pose = latestPose(context, env);
  if (typeof pose === "string") return `the robot's pose is not known: ${pose}`;
  if (pose.header.frame_id === frame) return pose;
  return `the robot's pose is in the frame "${pose.header.frame_id}" and the path in "${frame}": give robotPose in that one`;
}
