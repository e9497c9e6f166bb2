export { type Frames, framesOf, type Header, type PoseStamped, type Transform, transformPose } from "./frames.ts";
export type { GoalFailure } from "./goals/goal.ts";
export type { RosEnv } from "./needs.ts";
export type { FromInputs } from "./node-parts.ts";
export { connectRclnodejs, type RclnodejsModule, type RclnodejsNode } from "./rclnodejs/transport.ts";
export { Ros, type RosOptions } from "./ros.ts";
export { type RosActionSpec, rosAction } from "./ros-action.ts";
export { type RosServiceSpec, rosService } from "./ros-service.ts";
export { type RosTime, rosTimeOf, type Time } from "./ros-time.ts";
export {
  type RosNextMessageSpec,
  type RosPublisherSpec,
  type RosTopicConditionSpec,
  rosNextMessage,
  rosPublisher,
  rosTopicCondition,
} from "./ros-topics.ts";
export { toBytes } from "./rosbridge/codec.ts";
export type { Socket } from "./rosbridge/link.ts";
export { connectRosbridge, type RosbridgeOptions } from "./rosbridge/transport.ts";
export type { LifecycleState } from "./serving/lifecycle.ts";
export type { GoalHandler, GoalSender, Serving } from "./serving/serving.ts";
export type { GoalEnding, GoalTree, ServedAction } from "./serving/spec.ts";
export { serveAction, type TreeServer } from "./serving/tree-server.ts";
export type { Endpoint, GoalHandle, GoalListener, Message, Qos, Reply, Transport } from "./transport.ts";
