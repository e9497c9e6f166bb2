import { build, createTree, type Report } from "../../index.ts";
import type { Ros } from "../../ros/ros.ts";
import { rosAction } from "../../ros/ros-action.ts";
import type { Message } from "../../ros/transport.ts";

/** A bridge gives each new subscription what a latched publisher last sent, and the robot must not drive to that old pose. */
const REPLAY_MS = 500;

/**
 * Sends each pose on the topic `goal_pose` to the action `navigate_to_pose`, as any client would, so that the goal is
 * listed there and can be cancelled. Returns the function that stops it.
 */
export function relayGoalPoses(ros: Ros, onReport: (report: Report) => void): () => void {
  const { clock } = ros.session;
  const topic = ros.topic("goal_pose", "geometry_msgs/msg/PoseStamped", { reliability: "reliable" });
  let upSince = ros.fault === undefined ? clock.now() : Infinity;
  const stopListening = ros.listen(() => {
    upSince = ros.fault === undefined ? Math.min(upSince, clock.now()) : Infinity;
  });

  function relay(pose: Message): void {
    if (clock.now() - upSince < REPLAY_MS) return;
    const GoalPose = rosAction("GoalPose", {
      type: "nav2_msgs/action/NavigateToPose",
      server: "navigate_to_pose",
      goal: () => ({ pose }),
      onFailure(_, { kind, reason }) {
        // The navigator itself tells of a goal that has reached it.
        if (kind === "unsent") onReport({ kind: "node", message: `The pose on ${topic.name} was dropped: ${reason}` });
      },
    });
    createTree(build(GoalPose()), { env: { ros }, clock, onReport })
      .run({ periodMs: Infinity })
      .catch((error) => onReport({ kind: "node", error, message: error.message }));
  }

  topic.listeners.add(relay);
  return () => {
    stopListening();
    topic.listeners.delete(relay);
  };
}
