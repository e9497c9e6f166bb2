import { decorator, type Inputs, input, t } from "../../index.ts";
import { rosOf, withNeed } from "../../ros/needs.ts";
import type { Nav2Env } from "../env.ts";
import { type GoalWatch, goalHasChanged, goalPorts } from "../goal-watch.ts";
import { robotSpeed, watchOdometry } from "../robot-speed.ts";
import { isFirstTick, notBegun } from "./is-first.ts";

const ports = {
  min_rate: input(t.number, { default: 0.1, description: "Runs a second" }),
  max_rate: input(t.number, { default: 1, description: "Runs a second" }),
  min_speed: input(t.number, { default: 0, description: "Metres a second" }),
  max_speed: input(t.number, { default: 0.5, description: "Metres a second" }),
  ...goalPorts,
};

function rateAt(speed: number, { min_rate, max_rate, min_speed, max_speed }: Inputs<typeof ports>): number {
  if (speed >= max_speed) return max_rate;
  if (speed <= min_speed) return min_rate;
  return min_rate + ((speed - min_speed) / (max_speed - min_speed)) * (max_rate - min_rate);
}

/** As RateController, at a rate that grows with the robot's speed. A new goal runs the child at once. */
export const SpeedController = withNeed(
  decorator("SpeedController", {
    description: "Runs its child more often the faster the robot goes.",
    ports,
    check: ({ min_rate = 1, max_rate = 1 }) =>
      min_rate > 0 && max_rate > 0 ? undefined : "needs a min_rate and a max_rate above 0.",
    state: notBegun,
    memory: (): GoalWatch & { dueAt: number } => ({ dueAt: 0 }),
    sweeps: true,
    tick(context, env: Nav2Env) {
      const { children, inputs, memory } = context;
      rosOf(context, env);
      const [isFirst, hasNewGoal] = [isFirstTick(context), goalHasChanged(context)];
      if (isFirst || hasNewGoal) memory.dueAt = context.now + 1000 / inputs.max_rate;
      else if (context.reached(memory.dueAt)) {
        const { x, y } = robotSpeed(env).linear;
        memory.dueAt = context.now + 1000 / rateAt(Math.hypot(x, y), inputs);
      } else if (children.status() !== "RUNNING") return "RUNNING";
      context.wakeAt(memory.dueAt);
      return children.tick();
    },
  }),
  watchOdometry,
);
