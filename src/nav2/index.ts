export type { PoseStamped } from "../ros/frames.ts";
export { DistanceController } from "./controls/distance-controller.ts";
export { GoalUpdatedController } from "./controls/goal-updated-controller.ts";
export { GoalUpdater } from "./controls/goal-updater.ts";
export { nav2Controls } from "./controls/list.ts";
export { NonblockingSequence } from "./controls/nonblocking-sequence.ts";
export { PathLongerOnApproach } from "./controls/path-longer-on-approach.ts";
export { PauseResumeController } from "./controls/pause-resume-controller.ts";
export { PersistentSequence } from "./controls/persistent-sequence.ts";
export { PipelineSequence } from "./controls/pipeline-sequence.ts";
export { RateController } from "./controls/rate-controller.ts";
export { RecoveryNode } from "./controls/recovery-node.ts";
export { RoundRobin } from "./controls/round-robin.ts";
export { SingleTrigger } from "./controls/single-trigger.ts";
export { SpeedController } from "./controls/speed-controller.ts";
export { type Nav2Env, type Nav2Parameters, type PoseTopic, parametersOf } from "./env.ts";
export { IsBatteryCharging, IsBatteryLow } from "./leaves/battery.ts";
export {
  AreErrorCodesPresent,
  WouldAControllerRecoveryHelp,
  WouldAPlannerRecoveryHelp,
  WouldARouteRecoveryHelp,
  WouldASmootherRecoveryHelp,
} from "./leaves/error-codes.ts";
export {
  AppendGoalPoseToGoals,
  ExtractRouteNodesAsGoals,
  GetNextFewGoals,
  RemovePassedGoals,
} from "./leaves/goal-lists.ts";
export { GlobalUpdatedGoal, GoalUpdated } from "./leaves/goal-updates.ts";
export { CheckStopStatus, IsStopped, IsStuck } from "./leaves/motion.ts";
export { IsGoalNearby, IsWithinPathTrackingBounds, TruncatePathLocal } from "./leaves/path-progress.ts";
export { ConcatenatePaths, GetPoseFromPath, TruncatePath } from "./leaves/paths.ts";
export {
  ArePosesNear,
  DistanceTraveled,
  GetCurrentPose,
  GoalReached,
  InitialPoseReceived,
  TransformAvailable,
} from "./leaves/places.ts";
export {
  ControllerSelector,
  GoalCheckerSelector,
  PathHandlerSelector,
  PlannerSelector,
  ProgressCheckerSelector,
  SmootherSelector,
} from "./leaves/selectors.ts";
export { PathExpiringTimer, TimeExpired } from "./leaves/timers.ts";
export { nav2Nodes, nav2NodesFor } from "./list.ts";
export { createNavigator, type Navigator, type NavigatorOptions } from "./navigator/navigator.ts";
export { type Goals, goalsType, type Path, pathType, poseAt, poseType, type Route, routeType } from "./poses.ts";
export { type Nav2Release, nav2Releases } from "./releases.ts";
export { robotPoseIn } from "./robot-pose.ts";
export { robotSpeed, type Twist } from "./robot-speed.ts";
export { AssistedTeleop, BackUp, DriveOnHeading, FollowObject, Spin, Wait } from "./servers/behaviors.ts";
export {
  CancelAssistedTeleop,
  CancelBackUp,
  CancelComputeAndTrackRoute,
  CancelControl,
  CancelDriveOnHeading,
  CancelFollowObject,
  CancelSpin,
  CancelWait,
} from "./servers/cancels.ts";
export {
  ClearCostmapAroundPose,
  ClearCostmapAroundRobot,
  ClearCostmapExceptRegion,
  ClearEntireCostmap,
  ReinitializeGlobalLocalization,
  ToggleCollisionMonitor,
} from "./servers/commands.ts";
export { DockRobot, UndockRobot } from "./servers/docking.ts";
export { FollowWaypoints, NavigateThroughPoses, NavigateToPose } from "./servers/navigation.ts";
export { ComputePathThroughPoses, ComputePathToPose, FollowPath, SmoothPath } from "./servers/planning.ts";
export { CheckPoseOccupancy, IsPathValid, RemoveInCollisionGoals, ValidatePath } from "./servers/queries.ts";
export { ComputeAndTrackRoute, ComputeRoute } from "./servers/routes.ts";
export type { WaypointStatus } from "./waypoints.ts";
