import type { Blueprint, Tree } from "../../index.ts";
import { messageOf } from "../../model/text.ts";
import type { PoseStamped } from "../../ros/frames.ts";
import { type RosTime, rosTimeOf } from "../../ros/ros-time.ts";
import type { GoalEnding, GoalTree } from "../../ros/serving/spec.ts";
import type { Message } from "../../ros/transport.ts";
import type { Nav2Env } from "../env.ts";
import { duration, EMPTY_PATH, type Goals, type Path, posesOf, withPoses } from "../poses.ts";
import { poseIn, robotPoseIn } from "../robot-pose.ts";
import { robotSpeed } from "../robot-speed.ts";
import { COMPLETED, FAILED, PENDING } from "../waypoints.ts";
import { Progress } from "./progress.ts";
import type { Settings } from "./settings.ts";

/** What tells Nav2's two navigators apart. */
export const KINDS = {
  navigate_to_pose: { type: "NavigateToPose", parameter: "default_nav_to_pose_bt_xml", unknownCode: 9000 },
  navigate_through_poses: {
    type: "NavigateThroughPoses",
    parameter: "default_nav_through_poses_bt_xml",
    unknownCode: 9100,
  },
};

export type Kind = keyof typeof KINDS;

/** A navigator's own error codes count on from its `unknownCode`. */
const ERRORS = { unknown: 0, load: 1, transform: 2 };

class NavigationError extends Error {
  readonly kind: keyof typeof ERRORS;

  constructor(kind: keyof typeof ERRORS, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** One of the navigator's two actions: what its goals put into a tree, and what its client is told. */
export class Navigation {
  readonly name: Kind;
  private readonly settings: Settings;
  private readonly env: Nav2Env;
  private readonly time: RosTime;
  private readonly loadTree: (name: string) => Blueprint<never>;
  private readonly isThrough: boolean;
  private readonly defaultTree: string;
  private readonly keys: Readonly<Record<"goal" | "path" | "statuses" | "tracking", string>>;
  private readonly progress: Progress;
  private loaded: { readonly name: string; readonly blueprint: Blueprint<never> } | undefined;
  private lastTree: Tree | undefined;
  private startedAt = 0;

  constructor(name: Kind, settings: Settings, env: Nav2Env, loadTree: Navigation["loadTree"]) {
    const shipped = `$(find-pkg-share nav2_bt_navigator)/behavior_trees/${name}_w_replanning_and_recovery.xml`;
    this.name = name;
    this.settings = settings;
    this.env = env;
    this.time = rosTimeOf(env.ros, settings.parameters.use_sim_time);
    this.loadTree = loadTree;
    this.isThrough = name === "navigate_through_poses";
    this.defaultTree = settings.get(KINDS[name].parameter, "") || shipped;
    this.keys = {
      goal: settings.keyOf(name, this.isThrough ? "goals" : "goal"),
      path: settings.keyOf(name, "path"),
      statuses: settings.keyOf(name, "waypoint_statuses"),
      tracking: settings.keyOf(name, "tracking_feedback"),
    };
    this.progress = new Progress(settings.isSince("lyrical") ? settings.get(`${name}.search_window`, 2) : Infinity);
  }

  /** As in Nav2, only the last file is kept. */
  blueprintOf(name = this.defaultTree): Blueprint<never> {
    if (this.loaded?.name !== name || this.settings.alwaysReloads)
      this.loaded = { name, blueprint: this.loadTree(name) };
    return this.loaded.blueprint;
  }

  /** Drops the tree's file and its entries. */
  forget(): void {
    this.loaded = this.lastTree = undefined;
  }

  /** Gets each tree that starts. As in Nav2, the next one finds its entries. */
  started(tree: Tree): void {
    this.lastTree = tree;
  }

  tree(goal: Message): GoalTree {
    const { settings, keys } = this;
    const entries = this.entriesFor(goal);
    const errors = settings.errorCodes.flatMap((key) => [key, messageKey(key)]);
    const kept = this.lastTree?.blackboard.entries().filter(([key]) => !errors.includes(key) && key !== keys.tracking);
    const blackboard = { ...settings.entries, ...Object.fromEntries(kept ?? []), [keys.path]: EMPTY_PATH, ...entries };
    const blueprint = this.load(goal.behavior_tree || this.defaultTree);
    this.startedAt = this.time.now();
    return { blueprint, blackboard, env: this.env, clock: this.time };
  }

  update(tree: Tree, goal: Message): true {
    if ((goal.behavior_tree || this.defaultTree) !== this.loaded?.name) {
      const mend = "Cancel the running goal first";
      throw new NavigationError(
        "unknown",
        `the goal names another tree than ${this.loaded?.name}, which runs. ${mend}`,
      );
    }
    for (const [key, value] of Object.entries(this.entriesFor(goal))) tree.blackboard.set(key, value);
    this.startedAt = this.time.now();
    return true;
  }

  feedback({ blackboard }: Tree): object | undefined {
    const { env, keys, settings } = this;
    const pose = robotPoseIn(env);
    const isLost = typeof pose === "string";
    if (isLost && settings.isSince("jazzy")) return undefined;
    const path = blackboard.get(keys.path) as Path | undefined;
    const metres = isLost || !Array.isArray(path?.poses) ? 0 : this.progress.remaining(path, pose);
    const { linear } = robotSpeed(env);
    const speed = Math.hypot(linear.x, linear.y);
    const tracking = (settings.isSince("lyrical") && blackboard.get(keys.tracking)) as Message | undefined;
    return {
      ...(!isLost && { current_pose: pose }),
      navigation_time: duration((this.time.now() - this.startedAt) / 1000),
      estimated_time_remaining: duration(speed > 0.01 && metres > 0.1 ? metres / speed : 0),
      number_of_recoveries: blackboard.get("number_recoveries") ?? 0,
      distance_remaining: metres,
      ...(this.isThrough && { number_of_poses_remaining: posesOf((blackboard.get(keys.goal) as Goals) ?? []).length }),
      ...(this.hasStatuses && { waypoint_statuses: blackboard.get(keys.statuses) ?? [] }),
      ...(tracking && {
        position_tracking_error: tracking.position_tracking_error,
        heading_tracking_error: tracking.heading_tracking_error,
      }),
    };
  }

  result(ending: GoalEnding): object {
    if (!this.settings.isSince("jazzy")) return {};
    if (!this.hasStatuses) return this.errorOf(ending);
    const last = ending.kind === "succeeded" ? COMPLETED : FAILED;
    const statuses = (ending.tree?.blackboard.get(this.keys.statuses) ?? []) as Message[];
    const settle = (each: Message) => (each.waypoint_status === PENDING ? { ...each, waypoint_status: last } : each);
    return { ...this.errorOf(ending), waypoint_statuses: statuses.map(settle) };
  }

  private get hasStatuses(): boolean {
    return this.isThrough && this.settings.isSince("kilted");
  }

  private load(name: string): Blueprint<never> {
    try {
      return this.blueprintOf(name);
    } catch (cause) {
      // The other lines quote the file, which the client must not see.
      throw new NavigationError("load", `the tree cannot be loaded: ${messageOf(cause).split("\n")[0]}`, { cause });
    }
  }

  /** The entries that a goal sets, in a new tree or in a running one. */
  private entriesFor(goal: Message): Record<string, unknown> {
    const { keys, settings } = this;
    const given: Goals = this.isThrough ? goal.poses : [goal.pose];
    if (!posesOf(given).every(({ pose: { position } }) => Number.isFinite(position.x + position.y))) {
      throw new NavigationError("unknown", "a pose of the goal has no finite position");
    }
    const poses = settings.isSince("jazzy") ? this.inGlobalFrame(posesOf(given)) : posesOf(given);
    const statusOf = (waypoint_pose: PoseStamped, waypoint_index: number) => ({
      waypoint_status: PENDING,
      waypoint_index,
      waypoint_pose,
      error_code: 0,
      error_msg: "",
    });
    return {
      number_recoveries: 0,
      [keys.goal]: this.isThrough ? withPoses(given, poses) : poses[0],
      ...(this.hasStatuses && { [keys.statuses]: poses.map(statusOf) }),
      ...(settings.isSince("lyrical") && { [keys.path]: EMPTY_PATH }),
    };
  }

  private inGlobalFrame(poses: readonly PoseStamped[]): PoseStamped[] {
    const { env } = this;
    const frame = this.settings.parameters.global_frame;
    const robot = robotPoseIn(env);
    if (typeof robot === "string") throw new NavigationError("transform", robot);
    return poses.map((given) => {
      const pose = poseIn(env, frame, given);
      if (typeof pose !== "string") return pose;
      throw new NavigationError("transform", `the goal cannot be put into the frame "${frame}": ${pose}`);
    });
  }

  /** Of the codes that nodes have left, the lowest counts. Where Nav2 has no message, the reason is sent. */
  private errorOf({ tree, error, reason, kind }: GoalEnding): { error_code: number; error_msg: string } {
    const { settings } = this;
    const read = (key: string) => tree?.blackboard.get(key);
    const [key] = settings.errorCodes
      .filter((each) => Number(read(each)) > 0)
      .sort((a, b) => Number(read(a)) - Number(read(b)));
    if (key !== undefined) return { error_code: Number(read(key)), error_msg: String(read(messageKey(key)) || reason) };
    const hasOwnCode = settings.isSince("kilted") && error !== undefined;
    const ownCode = KINDS[this.name].unknownCode + ERRORS[error instanceof NavigationError ? error.kind : "unknown"];
    return { error_code: hasOwnCode ? ownCode : 0, error_msg: kind === "canceled" ? "" : reason };
  }
}

const messageKey = (codeKey: string): string => `${codeKey.replace(/_code$/, "")}_msg`;
