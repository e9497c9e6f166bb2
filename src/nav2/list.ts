import type { Definition } from "../index.ts";
import { DistanceController } from "./controls/distance-controller.ts";
import { GoalUpdatedController } from "./controls/goal-updated-controller.ts";
import { GoalUpdater } from "./controls/goal-updater.ts";
import { NonblockingSequence } from "./controls/nonblocking-sequence.ts";
import { PathLongerOnApproach } from "./controls/path-longer-on-approach.ts";
import { PauseResumeController } from "./controls/pause-resume-controller.ts";
import { PersistentSequence } from "./controls/persistent-sequence.ts";
import { PipelineSequence } from "./controls/pipeline-sequence.ts";
import { RateController } from "./controls/rate-controller.ts";
import { RecoveryNode } from "./controls/recovery-node.ts";
import { RoundRobin } from "./controls/round-robin.ts";
import { SingleTrigger } from "./controls/single-trigger.ts";
import { SpeedController } from "./controls/speed-controller.ts";
import type { Nav2Env } from "./env.ts";
import { IsBatteryCharging, IsBatteryLow } from "./leaves/battery.ts";
import {
  AreErrorCodesPresent,
  WouldAControllerRecoveryHelp,
  WouldAPlannerRecoveryHelp,
  WouldARouteRecoveryHelp,
  WouldASmootherRecoveryHelp,
} from "./leaves/error-codes.ts";
import {
  AppendGoalPoseToGoals,
  ExtractRouteNodesAsGoals,
  GetNextFewGoals,
  RemovePassedGoals,
} from "./leaves/goal-lists.ts";
import { GlobalUpdatedGoal, GoalUpdated } from "./leaves/goal-updates.ts";
import { CheckStopStatus, IsStopped, IsStuck } from "./leaves/motion.ts";
import { IsGoalNearby, IsWithinPathTrackingBounds, TruncatePathLocal } from "./leaves/path-progress.ts";
import { ConcatenatePaths, GetPoseFromPath, TruncatePath } from "./leaves/paths.ts";
import {
  ArePosesNear,
  DistanceTraveled,
  GetCurrentPose,
  GoalReached,
  InitialPoseReceived,
  TransformAvailable,
} from "./leaves/places.ts";
import {
  ControllerSelector,
  GoalCheckerSelector,
  PathHandlerSelector,
  PlannerSelector,
  ProgressCheckerSelector,
  SmootherSelector,
} from "./leaves/selectors.ts";
import { PathExpiringTimer, TimeExpired } from "./leaves/timers.ts";
import { checkRelease, type Nav2Release, nav2Releases, releaseOf, variantOf } from "./releases.ts";
import { AssistedTeleop, BackUp, DriveOnHeading, FollowObject, Spin, Wait } from "./servers/behaviors.ts";
import {
  CancelAssistedTeleop,
  CancelBackUp,
  CancelComputeAndTrackRoute,
  CancelControl,
  CancelDriveOnHeading,
  CancelFollowObject,
  CancelSpin,
  CancelWait,
} from "./servers/cancels.ts";
import {
  ClearCostmapAroundPose,
  ClearCostmapAroundRobot,
  ClearCostmapExceptRegion,
  ClearEntireCostmap,
  ReinitializeGlobalLocalization,
  ToggleCollisionMonitor,
} from "./servers/commands.ts";
import { DockRobot, UndockRobot } from "./servers/docking.ts";
import { FollowWaypoints, NavigateThroughPoses, NavigateToPose } from "./servers/navigation.ts";
import { ComputePathThroughPoses, ComputePathToPose, FollowPath, SmoothPath } from "./servers/planning.ts";
import { CheckPoseOccupancy, IsPathValid, RemoveInCollisionGoals, ValidatePath } from "./servers/queries.ts";
import { ComputeAndTrackRoute, ComputeRoute } from "./servers/routes.ts";

type Nodes = readonly Definition<Nav2Env>[];

/** Each node, by the releases that have it. */
const GROUPS: readonly (readonly [readonly Nav2Release[], Nodes])[] = [
  [
    nav2Releases,
    [
      AssistedTeleop,
      BackUp,
      CancelAssistedTeleop,
      CancelBackUp,
      CancelControl,
      CancelDriveOnHeading,
      CancelSpin,
      CancelWait,
      ClearCostmapAroundRobot,
      ClearCostmapExceptRegion,
      ClearEntireCostmap,
      ComputeAndTrackRoute,
      ComputePathThroughPoses,
      ComputePathToPose,
      ComputeRoute,
      ControllerSelector,
      DistanceController,
      DistanceTraveled,
      DriveOnHeading,
      FollowPath,
      FollowWaypoints,
      GetPoseFromPath,
      GlobalUpdatedGoal,
      GoalCheckerSelector,
      GoalReached,
      GoalUpdated,
      GoalUpdatedController,
      GoalUpdater,
      InitialPoseReceived,
      IsBatteryCharging,
      IsBatteryLow,
      IsStuck,
      NavigateThroughPoses,
      NavigateToPose,
      PathExpiringTimer,
      PathLongerOnApproach,
      PipelineSequence,
      PlannerSelector,
      ProgressCheckerSelector,
      RateController,
      RecoveryNode,
      ReinitializeGlobalLocalization,
      RemovePassedGoals,
      RoundRobin,
      SingleTrigger,
      SmoothPath,
      SmootherSelector,
      SpeedController,
      Spin,
      TimeExpired,
      TransformAvailable,
      TruncatePath,
      TruncatePathLocal,
      Wait,
    ],
  ],
  [["humble", "jazzy", "kilted"], [IsPathValid]],
  [
    ["jazzy", "kilted", "lyrical"],
    [
      AreErrorCodesPresent,
      ArePosesNear,
      CancelComputeAndTrackRoute,
      ConcatenatePaths,
      DockRobot,
      GetCurrentPose,
      UndockRobot,
      WouldAControllerRecoveryHelp,
      WouldAPlannerRecoveryHelp,
      WouldASmootherRecoveryHelp,
    ],
  ],
  [["jazzy", "lyrical"], [ClearCostmapAroundPose]],
  [["kilted"], [IsStopped]],
  [
    ["kilted", "lyrical"],
    [AppendGoalPoseToGoals, ExtractRouteNodesAsGoals, GetNextFewGoals, RemoveInCollisionGoals, WouldARouteRecoveryHelp],
  ],
  [
    ["lyrical"],
    [
      CancelFollowObject,
      CheckPoseOccupancy,
      CheckStopStatus,
      FollowObject,
      IsGoalNearby,
      IsWithinPathTrackingBounds,
      NonblockingSequence,
      PathHandlerSelector,
      PauseResumeController,
      PersistentSequence,
      ToggleCollisionMonitor,
      ValidatePath,
    ],
  ],
];

/**
 * The nodes of all releases, for the `nodes` option of a loader. Each has the ports of all, and where releases differ it
 * acts as the newest. Prefer `nav2NodesFor`, if you know the robot's release.
 */
export const nav2Nodes: Nodes = GROUPS.flatMap(([, nodes]) => nodes);

const lists = new Map<Nav2Release, Nodes>();

/** The nodes of one release of Nav2, with its ports, defaults and messages. */
export function nav2NodesFor(name: Nav2Release): Nodes {
  checkRelease(name);
  const list =
    lists.get(name) ??
    GROUPS.flatMap(([releases, nodes]) =>
      releases.includes(name) ? nodes.map((node) => variantOf(node, releaseOf(name))) : [],
    );
  lists.set(name, list);
  return list;
}
