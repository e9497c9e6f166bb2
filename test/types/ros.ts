import { build, createTree, input, output, t } from "../../src/index.ts";
import { NavigateToPose, PlannerSelector, poseAt } from "../../src/nav2/index.ts";
import { type Ros, rosAction, rosTopicCondition } from "../../src/ros/index.ts";

declare const ros: Ros;

const Count = rosAction("Count", {
  type: "my_msgs/action/Count",
  ports: { robot: input(t.string), to: input(t.integer), reached: output(t.integer) },
  server: (inputs) => `${inputs.robot.trim()}/count`,
  goal: ({ inputs }) => ({ to: inputs.to + 1 }),
  replaceOn: ["to"],
  onFeedback({ outputs }, feedback: { at: number; note: string }) {
    outputs.reached = feedback.at;
    // @ts-expect-error An output takes only its own type.
    outputs.reached = feedback.note;
  },
  // @ts-expect-error The annotation says what a result holds.
  onResult: (_, result: { total: number }) => result.totl > 0,
});

// @ts-expect-error Only an input can replace the goal.
rosAction("Bad", { type: "a/action/B", server: "b", ports: { out: output(t.number) }, replaceOn: ["out"] });
// @ts-expect-error A condition must say how old its message may be.
rosTopicCondition("Bad", { type: "a/msg/B", topic: "b" });

createTree(build(Count({ robot: "r1", to: 3 })), { env: { ros } });
// @ts-expect-error A tree with ROS nodes needs a connection.
createTree(build(Count({ robot: "r1", to: 3 })));

NavigateToPose({ goal: poseAt(1, 2), server_name: "r1/navigate_to_pose", error_code_id: "{code}" });
// @ts-expect-error The goal is required.
NavigateToPose({ server_name: "r1/navigate_to_pose" });
PlannerSelector({ default_planner: "GridBased", selected_planner: "{planner}" });
// @ts-expect-error Each selector has its own ports.
PlannerSelector({ default_controller: "FollowPath" });
