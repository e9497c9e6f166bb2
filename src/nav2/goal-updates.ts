import { type Context, condition, input, t } from "../index.ts";
import { sameValue } from "../ros/same-value.ts";

const ports = {
  goal: input(t.any, { default: "{goal}", optional: true }),
  goals: input(t.any, { default: "{goals}", optional: true }),
};

interface Memory {
  /** `goal` and `goals` when the node was last ticked. */
  seen?: unknown[];
  tick?: number;
}

const memory = (): Memory => ({});

function hasChanged({ inputs, memory }: Context<typeof ports, unknown, Memory>): boolean {
  const present = [inputs.goal ?? null, inputs.goals ?? null];
  if (sameValue(present, memory.seen)) return false;
  memory.seen = structuredClone(present);
  return true;
}

/** SUCCESS if the goal has changed since the tree's last tick. If that tick did not reach it, it only takes note. */
export const GoalUpdated = condition("GoalUpdated", {
  description: "Succeeds if the goal has changed while this branch ran.",
  ports,
  memory,
  tick(context) {
    const { ticks } = context.tree;
    const wasWatching = (context.memory.tick ?? -Infinity) >= ticks - 1;
    context.memory.tick = ticks;
    return hasChanged(context) && wasWatching;
  },
});

/** SUCCESS the first time, and then whenever the goal has changed since this node was last ticked. */
export const GlobalUpdatedGoal = condition("GlobalUpdatedGoal", {
  description: "Succeeds if the goal has changed since it was last asked.",
  ports,
  memory,
  tick: hasChanged,
});
