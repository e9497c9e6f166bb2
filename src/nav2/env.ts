import type { PoseStamped } from "../ros/frames.ts";
import type { RosEnv } from "../ros/needs.ts";
import type { Qos } from "../ros/transport.ts";

/** A topic that gives the robot's pose: a `PoseStamped`, a `PoseWithCovarianceStamped` or an `Odometry`. */
export interface PoseTopic {
  readonly topic: string;
  readonly type: string;
  readonly qos?: Qos;
  /** Any age will do unless this is given, since a localizer may be silent while the robot stands still. */
  readonly maxAgeMs?: number;
}

/** The parameters of `bt_navigator` that nodes read, with Nav2's names and units. Others may be there too. */
export interface Nav2Parameters {
  readonly global_frame: string;
  readonly robot_base_frame: string;
  readonly odom_topic: string;
  /** Seconds of odometry that the speed is the mean of. */
  readonly filter_duration: number;
  /** Seconds. */
  readonly transform_tolerance: number;
  readonly use_sim_time: boolean;
  /** Milliseconds. */
  readonly default_server_timeout: number;
  /** Metres. */
  readonly goal_reached_tol: number;
  readonly goal_updater_topic: string;
  readonly goals_updater_topic: string;
  readonly [name: string]: unknown;
}

/** What Nav2's nodes need of a tree's `env`. */
export interface Nav2Env extends RosEnv {
  /** Where the robot's own pose comes from, if not from TF. */
  readonly robotPose?: PoseTopic | (() => PoseStamped | undefined);
  readonly parameters?: Partial<Nav2Parameters>;
}

const DEFAULTS: Nav2Parameters = {
  global_frame: "map",
  robot_base_frame: "base_link",
  odom_topic: "odom",
  filter_duration: 0.3,
  transform_tolerance: 0.1,
  use_sim_time: false,
  default_server_timeout: 20,
  goal_reached_tol: 0.25,
  goal_updater_topic: "goal_update",
  goals_updater_topic: "goals_update",
};

const completed = new WeakMap<object, Nav2Parameters>();

function complete(given: Partial<Nav2Parameters>): Nav2Parameters {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(DEFAULTS, name) || typeof value === typeof DEFAULTS[name]) continue;
    throw new TypeError(`The parameter ${name} is a ${typeof DEFAULTS[name]}, not ${JSON.stringify(value)}.`);
  }
  return { ...DEFAULTS, ...Object.fromEntries(entries) };
}

/** The `parameters` of `env`, with Nav2's defaults for those that it lacks. One record is read only once. */
export function parametersOf(env: Pick<Nav2Env, "parameters">): Nav2Parameters {
  const given = env?.parameters;
  if (given === undefined) return DEFAULTS;
  const parameters = completed.get(given) ?? complete(given);
  completed.set(given, parameters);
  return parameters;
}
