import { input, output, syncAction, t } from "../../index.ts";
import { withNeed } from "../../ros/needs.ts";
import type { Nav2Env } from "../env.ts";
import { frameInput } from "../ports.ts";
import { EMPTY_PATH, goalsType, poseAt, posesOf, poseType, routeType, withPoses } from "../poses.ts";
import { byRelease, portsIf } from "../releases.ts";
import { distanceFromRobot, watchRobotPose } from "../robot-pose.ts";
import { COMPLETED, markWaypoints, waypointPorts } from "../waypoints.ts";

const listPorts = { input_goals: input(goalsType), output_goals: output(goalsType) };

/** Drops the first goals for as long as they are within `radius` of the robot, but never the last. */
export const RemovePassedGoals = byRelease((release) =>
  withNeed(
    syncAction("RemovePassedGoals", {
      description: "Drops the goals that the robot has reached.",
      ports: {
        ...listPorts,
        radius: input(t.number, { default: 0.5, description: "Metres" }),
        robot_base_frame: frameInput(release, "base_link"),
        ...portsIf(release.until("jazzy"), { global_frame: frameInput(release, "map") }),
        ...portsIf(release.since("kilted"), waypointPorts),
      },
      tick(context, env: Nav2Env) {
        const { input_goals, radius } = context.inputs;
        const goals = posesOf(input_goals);
        let passed = 0;
        for (; passed < goals.length - 1; passed++) {
          const gap = distanceFromRobot(context, env, goals[passed]);
          if (typeof gap === "string") return context.fail(gap);
          if (gap > radius) break;
        }
        const problem = markWaypoints(context, goals.slice(0, passed), COMPLETED);
        if (problem !== undefined) return context.fail(problem);
        context.outputs.output_goals = withPoses(input_goals, goals.slice(passed));
        return true;
      },
    }),
    watchRobotPose,
  ),
);

/** Adds a pose after the last goal. */
export const AppendGoalPoseToGoals = syncAction("AppendGoalPoseToGoals", {
  description: "Adds a pose to a list of goals.",
  ports: { ...listPorts, input_goals: input(goalsType, { optional: true }), goal_pose: input(poseType) },
  tick({ inputs: { input_goals = { header: EMPTY_PATH.header, goals: [] }, goal_pose }, outputs }) {
    outputs.output_goals = withPoses(input_goals, [...posesOf(input_goals), goal_pose]);
  },
});

/** Takes the first `num_goals` goals. It fails if there is none. */
export const GetNextFewGoals = syncAction("GetNextFewGoals", {
  description: "Takes the first few goals.",
  ports: { ...listPorts, num_goals: input(t.unsigned) },
  tick({ inputs: { input_goals, num_goals }, outputs, fail }) {
    const goals = posesOf(input_goals);
    if (goals.length === 0) return fail("there are no goals");
    outputs.output_goals = withPoses(input_goals, goals.slice(0, num_goals));
    return true;
  },
});

/** Makes a goal of each node of a route. It fails if there is none. */
export const ExtractRouteNodesAsGoals = syncAction("ExtractRouteNodesAsGoals", {
  description: "Makes goals of the nodes of a route.",
  ports: { route: input(routeType), goals: output(goalsType) },
  tick({
    inputs: {
      route: { header, nodes },
    },
    outputs,
    fail,
  }) {
    if (nodes.length === 0) return fail("the route has no nodes");
    outputs.goals = { header, goals: nodes.map(({ position: { x, y } }) => ({ header, pose: poseAt(x, y).pose })) };
    return true;
  },
});
