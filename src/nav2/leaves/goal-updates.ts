import { condition } from "../../index.ts";
import { type GoalWatch, goalHasChanged, goalPorts } from "../goal-watch.ts";
import { goesOn, type Streak } from "../streak.ts";

/** SUCCESS if the goal has changed since the tree's last tick. If that tick did not reach it, it only takes note. */
export const GoalUpdated = condition("GoalUpdated", {
  description: "Succeeds if the goal has changed while this branch ran.",
  ports: goalPorts,
  memory: (): GoalWatch & Streak => ({}),
  tick(context) {
    const wasWatching = goesOn(context.memory, context.tree);
    return goalHasChanged(context) && wasWatching;
  },
});

/** SUCCESS the first time, and then whenever the goal has changed since this node was last ticked. */
export const GlobalUpdatedGoal = condition("GlobalUpdatedGoal", {
  description: "Succeeds if the goal has changed since it was last asked.",
  ports: goalPorts,
  memory: (): GoalWatch => ({}),
  tick: goalHasChanged,
});
