import { condition, input, output, syncAction, t } from "../../index.ts";
import { framesOf, type PoseStamped } from "../../ros/frames.ts";
import { rosOf, withNeed } from "../../ros/needs.ts";
import { type Nav2Env, parametersOf } from "../env.ts";
import { distance } from "../geometry.ts";
import { frameInput, framePorts, optionalText } from "../ports.ts";
import { poseType } from "../poses.ts";
import { byRelease, portsIf } from "../releases.ts";
import { distanceFromRobot, FIRST_POSE_MS, findRobot, poseIn, watchRobotPose } from "../robot-pose.ts";
import { goesOn, type Streak } from "../streak.ts";

/** Writes the robot's pose. */
export const GetCurrentPose = withNeed(
  syncAction("GetCurrentPose", {
    description: "Writes the robot's pose.",
    ports: { global_frame: optionalText, robot_base_frame: optionalText, current_pose: output(poseType) },
    tick(context, env: Nav2Env) {
      const robot = findRobot(context, env);
      if (typeof robot === "string") return context.fail(robot);
      context.outputs.current_pose = robot;
      return true;
    },
  }),
  watchRobotPose,
);

/** SUCCESS if the robot is within the parameter `goal_reached_tol` of `goal`. */
export const GoalReached = byRelease((release) =>
  withNeed(
    condition("GoalReached", {
      description: "Succeeds if the robot is at a goal.",
      ports: {
        goal: input(poseType),
        robot_base_frame: frameInput(release, "base_link"),
        ...portsIf(release.until("jazzy"), { global_frame: frameInput(release, "map") }),
      },
      tick(context, env: Nav2Env) {
        const gap = distanceFromRobot(context, env, context.inputs.goal);
        return typeof gap === "string" ? context.fail(gap) : gap <= parametersOf(env).goal_reached_tol;
      },
    }),
    watchRobotPose,
  ),
);

/** SUCCESS if two poses are within `tolerance`. If their frames differ, they are compared in `global_frame`. */
export const ArePosesNear = withNeed(
  condition("ArePosesNear", {
    description: "Succeeds if two poses are near each other.",
    ports: {
      ref_pose: input(poseType),
      target_pose: input(poseType),
      global_frame: optionalText,
      tolerance: input(t.number, { default: 0.5, description: "Metres" }),
    },
    tick({ inputs: { ref_pose, target_pose, global_frame, tolerance }, fail }, env: Nav2Env) {
      const { frame_id } = ref_pose.header;
      const frame =
        frame_id === target_pose.header.frame_id ? frame_id : global_frame || parametersOf(env).global_frame;
      const [a, b] = [poseIn(env, frame, ref_pose), poseIn(env, frame, target_pose)];
      if (typeof a === "string") return fail(`the place of ref_pose is not known: ${a}`);
      if (typeof b === "string") return fail(`the place of target_pose is not known: ${b}`);
      return distance(a, b) <= tolerance;
    },
  }),
  watchRobotPose,
);

/** SUCCESS each time that the robot is `distance` from where this last succeeded, or from where its branch began. */
export const DistanceTraveled = byRelease((release) =>
  withNeed(
    condition("DistanceTraveled", {
      description: "Succeeds each time the robot has gone a distance.",
      ports: { distance: input(t.number, { default: 1, description: "Metres" }), ...framePorts(release) },
      memory: (): Streak & { start?: PoseStamped } => ({}),
      tick(context, env: Nav2Env) {
        const { memory } = context;
        if (!goesOn(memory, context.tree)) memory.start = undefined;
        const robot = findRobot(context, env);
        if (typeof robot === "string") return context.fail(robot);
        const hasTraveled = memory.start !== undefined && distance(memory.start, robot) >= context.inputs.distance;
        if (hasTraveled || memory.start === undefined) memory.start = robot;
        return hasTraveled;
      },
    }),
    watchRobotPose,
  ),
);

/** SUCCESS once TF has connected two frames, and from then on. */
export const TransformAvailable = withNeed(
  condition("TransformAvailable", {
    description: "Succeeds once a transform is known.",
    ports: { child: input(t.string), parent: input(t.string) },
    memory: () => ({ wasFound: false }),
    tick(context, env: Nav2Env) {
      const { inputs, memory } = context;
      if (memory.wasFound) return true;
      const transform = framesOf(rosOf(context, env)).lookup(inputs.child, inputs.parent, Infinity);
      memory.wasFound = typeof transform !== "string";
      return memory.wasFound || context.fail(transform as string);
    },
  }),
  (ros, inputs) => {
    const frames = framesOf(ros);
    const { child, parent } = inputs as { child: string; parent: string };
    return (waitedMs) => waitedMs >= FIRST_POSE_MS || typeof frames.lookup(child, parent, Infinity) !== "string";
  },
);

/** SUCCESS if the entry `initial_pose_received` is true. The program sets that. */
export const InitialPoseReceived = condition("InitialPoseReceived", {
  description: "Succeeds if the robot has been given its first pose.",
  ports: { initial_pose_received: input(t.boolean, { default: "{initial_pose_received}", optional: true }) },
  tick: ({ inputs }) => inputs.initial_pose_received === true,
});
