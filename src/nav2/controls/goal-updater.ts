import { decorator, input, output } from "../../index.ts";
import type { Header, PoseStamped } from "../../ros/frames.ts";
import { rosOf, withNeed } from "../../ros/needs.ts";
import type { Ros } from "../../ros/ros.ts";
import type { Nav2Env } from "../env.ts";
import { parametersOf } from "../env.ts";
import { goalsType, poseType, ZERO } from "../poses.ts";
import { byRelease, portsIf } from "../releases.ts";

const goalTopic = (ros: Ros, env: Nav2Env) =>
  ros.topic(parametersOf(env).goal_updater_topic, "geometry_msgs/msg/PoseStamped");
const goalsTopic = (ros: Ros, env: Nav2Env) => ros.topic(parametersOf(env).goals_updater_topic, "nav_msgs/msg/Goals");

/** Above 0 if `a` is later than `b`. */
function compare({ stamp: a = ZERO }: Partial<Header>, { stamp: b = ZERO }: Partial<Header>): number {
  return a.sec - b.sec || a.nanosec - b.nanosec;
}

/** Passes its goal on, or else the last one from a topic if that has a later stamp, and ticks its child. */
export const GoalUpdater = byRelease((release) => {
  const hasLists = release.since("kilted");
  function supersedes(update: Header | undefined, given: Partial<Header> = {}): boolean {
    if (update === undefined || compare(update, {}) === 0) return false;
    return hasLists ? compare(update, given) >= 0 : compare(update, given) > 0;
  }
  const definition = decorator("GoalUpdater", {
    description: "Replaces a goal with a newer one from a topic.",
    ports: {
      input_goal: input(poseType, { optional: true }),
      output_goal: output(poseType),
      ...portsIf(hasLists, { input_goals: input(goalsType, { optional: true }), output_goals: output(goalsType) }),
    },
    sweeps: true,
    tick(context, env: Nav2Env) {
      const {
        inputs: { input_goal, input_goals },
        outputs,
      } = context;
      const ros = rosOf(context, env);
      const update = goalTopic(ros, env).latest as PoseStamped | undefined;
      outputs.output_goal = supersedes(update?.header, input_goal?.header) ? update : input_goal;
      // A robot before Kilted does not have this topic's type, so it is left alone unless the tree has such goals.
      if (input_goals !== undefined) {
        const { header, goals = [] } = goalsTopic(ros, env).latest ?? {};
        const isNewer =
          goals.length > 0 && supersedes(header, "header" in input_goals ? input_goals.header : undefined);
        outputs.output_goals = isNewer ? { header, goals } : input_goals;
      }
      return context.children.tick();
    },
  });
  return withNeed(definition, (ros, inputs, env: Nav2Env) => {
    goalTopic(ros, env);
    if ((inputs as { input_goals?: unknown }).input_goals !== undefined) goalsTopic(ros, env);
    return undefined;
  });
});
