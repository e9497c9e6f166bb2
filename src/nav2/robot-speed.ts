import type { Readiness } from "../ros/needs.ts";
import type { Ros } from "../ros/ros.ts";
import { millisecondsOf } from "../ros/ros-time.ts";
import { firstMessage } from "../ros/ros-topics.ts";
import type { Topic } from "../ros/topic.ts";
import type { Message } from "../ros/transport.ts";
import { type Nav2Env, parametersOf } from "./env.ts";

type Vector = Readonly<Record<"x" | "y" | "z", number>>;

/** `geometry_msgs/msg/Twist`. */
export interface Twist {
  readonly linear: Vector;
  readonly angular: Vector;
}

interface Sample {
  readonly ms: number;
  readonly twist: Twist;
}

/** Stamps that stand still must not make the history grow. */
const MOST_SAMPLES = 500;

const histories = new WeakMap<Topic, Sample[]>();

export function odometryOf(env: Nav2Env): Topic {
  return env.ros.topic(parametersOf(env).odom_topic, "nav_msgs/msg/Odometry");
}

function historyOf(topic: Topic): Sample[] {
  const known = histories.get(topic);
  if (known !== undefined) return known;
  const history: Sample[] = [];
  function add({ header, twist }: Message): void {
    const ms = millisecondsOf(header.stamp);
    // A simulation has started again.
    if (ms < (history.at(-1)?.ms ?? ms)) history.length = 0;
    if (history.push({ ms, twist: twist.twist }) > MOST_SAMPLES) history.shift();
  }
  if (topic.latest !== undefined) add(topic.latest);
  topic.listeners.add(add);
  histories.set(topic, history);
  return history;
}

/** The mean of the robot's odometry over `filter_duration`. As in Nav2, it is zero before the first message. The first call subscribes. */
export function robotSpeed(env: Nav2Env): Twist {
  const history = historyOf(odometryOf(env));
  const since = (history.at(-1)?.ms ?? 0) - 1000 * parametersOf(env).filter_duration;
  const recent = history.slice(history.findLastIndex(({ ms }) => ms < since) + 1);
  function meanOf(part: keyof Twist): Vector {
    const along = (axis: keyof Vector) =>
      recent.reduce((sum, { twist }) => sum + twist[part][axis], 0) / (recent.length || 1);
    return { x: along("x"), y: along("y"), z: along("z") };
  }
  return { linear: meanOf("linear"), angular: meanOf("angular") };
}

/** The change of the forward speed between the last two messages of odometry, in metres a second squared. */
export function robotAcceleration(env: Nav2Env): number {
  const [before, last] = historyOf(odometryOf(env)).slice(-2);
  if (last === undefined || last.ms === before.ms) return 0;
  return (1000 * (last.twist.linear.x - before.twist.linear.x)) / (last.ms - before.ms);
}

export function watchOdometry(_ros: Ros, _inputs: unknown, env: Nav2Env): Readiness {
  const topic = odometryOf(env);
  historyOf(topic);
  return firstMessage(topic);
}
