import type { Definition } from "../index.ts";
import { IsBatteryCharging, IsBatteryLow } from "./battery.ts";
import { BackUp, DriveOnHeading, Spin, Wait } from "./behaviors.ts";
import { nav2Controls } from "./controls/list.ts";
import { ClearEntireCostmap, ValidatePath } from "./costmaps.ts";
import { DockRobot, UndockRobot } from "./docking.ts";
import type { Nav2Env } from "./env.ts";
import { GlobalUpdatedGoal, GoalUpdated } from "./goal-updates.ts";
import { FollowWaypoints, NavigateThroughPoses, NavigateToPose } from "./navigation.ts";
import { IsGoalNearby, TruncatePathLocal } from "./path-progress.ts";
import { ComputePathToPose, FollowPath } from "./planning.ts";
import { WouldAControllerRecoveryHelp, WouldAPlannerRecoveryHelp } from "./recovery-conditions.ts";
import { checkRelease, type Nav2Release } from "./releases.ts";
import {
  ControllerSelector,
  GoalCheckerSelector,
  PathHandlerSelector,
  PlannerSelector,
  ProgressCheckerSelector,
} from "./selectors.ts";

/** Nav2's actions and conditions. */
export const nav2Leaves: readonly Definition<Nav2Env>[] = [
  BackUp,
  ClearEntireCostmap,
  ComputePathToPose,
  ControllerSelector,
  DockRobot,
  DriveOnHeading,
  FollowPath,
  FollowWaypoints,
  GlobalUpdatedGoal,
  GoalCheckerSelector,
  GoalUpdated,
  IsBatteryCharging,
  IsBatteryLow,
  IsGoalNearby,
  NavigateThroughPoses,
  NavigateToPose,
  PathHandlerSelector,
  PlannerSelector,
  ProgressCheckerSelector,
  Spin,
  TruncatePathLocal,
  UndockRobot,
  ValidatePath,
  Wait,
  WouldAControllerRecoveryHelp,
  WouldAPlannerRecoveryHelp,
];

/** All of Nav2's nodes, its controls included, for the `nodes` option of a loader. */
export const nav2Nodes: readonly Definition<Nav2Env>[] = [...nav2Controls, ...nav2Leaves];

/** The nodes of one release of Nav2, its controls included. */
export function nav2NodesFor(release: Nav2Release): readonly Definition<Nav2Env>[] {
  checkRelease(release);
  return nav2Nodes;
}
