export type { PoseStamped } from "../ros/frames.ts";
export { IsBatteryCharging, IsBatteryLow } from "./battery.ts";
export { BackUp, DriveOnHeading, Spin, Wait } from "./behaviors.ts";
export { nav2Controls } from "./controls/list.ts";
export { NonblockingSequence } from "./controls/nonblocking-sequence.ts";
export { PersistentSequence } from "./controls/persistent-sequence.ts";
export { PipelineSequence } from "./controls/pipeline-sequence.ts";
export { RateController } from "./controls/rate-controller.ts";
export { RecoveryNode } from "./controls/recovery-node.ts";
export { RoundRobin } from "./controls/round-robin.ts";
export { SingleTrigger } from "./controls/single-trigger.ts";
export { ClearEntireCostmap, ValidatePath } from "./costmaps.ts";
export { DockRobot, UndockRobot } from "./docking.ts";
export { type Nav2Env, type Nav2Parameters, type PoseTopic, parametersOf } from "./env.ts";
export { GlobalUpdatedGoal, GoalUpdated } from "./goal-updates.ts";
export { nav2Nodes, nav2NodesFor } from "./list.ts";
export { FollowWaypoints, NavigateThroughPoses, NavigateToPose } from "./navigation.ts";
export { IsGoalNearby, TruncatePathLocal } from "./path-progress.ts";
export { ComputePathToPose, FollowPath } from "./planning.ts";
export { type Goals, goalsType, type Path, pathType, poseAt, poseType } from "./poses.ts";
export { WouldAControllerRecoveryHelp, WouldAPlannerRecoveryHelp } from "./recovery-conditions.ts";
export { type Nav2Release, nav2Releases } from "./releases.ts";
export { robotPoseIn } from "./robot-pose.ts";
export { robotSpeed, type Twist } from "./robot-speed.ts";
export {
  ControllerSelector,
  GoalCheckerSelector,
  PathHandlerSelector,
  PlannerSelector,
  ProgressCheckerSelector,
} from "./selectors.ts";
