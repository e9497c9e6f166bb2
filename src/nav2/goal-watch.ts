import { type Context, input, t } from "../index.ts";
import { sameValue } from "../ros/same-value.ts";

/** Humble's nodes have no such ports, and read these entries all the same. */
export const goalPorts = {
  goal: input(t.any, { default: "{goal}", optional: true }),
  goals: input(t.any, { default: "{goals}", optional: true }),
};

/** The part of a node's memory that holds `goal` and `goals` as it last saw them. */
export interface GoalWatch {
  seen?: unknown[];
}

export function goalHasChanged({
  inputs,
  memory,
}: Pick<Context<typeof goalPorts, unknown, GoalWatch>, "inputs" | "memory">): boolean {
  const present = [inputs.goal ?? null, inputs.goals ?? null];
  if (sameValue(present, memory.seen)) return false;
  memory.seen = structuredClone(present);
  return true;
}
