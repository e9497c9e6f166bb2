import { decorator, input, t } from "../../index.ts";
import type { PoseStamped } from "../../ros/frames.ts";
import { withNeed } from "../../ros/needs.ts";
import type { Nav2Env } from "../env.ts";
import { distance } from "../geometry.ts";
import { framePorts } from "../ports.ts";
import { byRelease } from "../releases.ts";
import { findRobot, watchRobotPose } from "../robot-pose.ts";
import { isFirstTick, notBegun } from "./is-first.ts";

/** As RateController, but it runs its child again once the robot is `distance` from where that last succeeded. */
export const DistanceController = byRelease((release) =>
  withNeed(
    decorator("DistanceController", {
      description: "Runs its child each time the robot has gone a distance.",
      ports: { distance: input(t.number, { default: 1, description: "Metres" }), ...framePorts(release) },
      state: notBegun,
      memory: (): { start?: PoseStamped } => ({}),
      tick(context, env: Nav2Env) {
        const { children, memory } = context;
        if (isFirstTick(context)) memory.start = undefined;
        const robot = findRobot(context, env);
        if (typeof robot === "string") return context.fail(robot);
        const isDue = memory.start === undefined || distance(memory.start, robot) >= context.inputs.distance;
        memory.start ??= robot;
        if (!isDue && children.status() !== "RUNNING") return "RUNNING";
        const status = children.tick();
        if (status === "SUCCESS") memory.start = robot;
        return status;
      },
    }),
    watchRobotPose,
  ),
);
