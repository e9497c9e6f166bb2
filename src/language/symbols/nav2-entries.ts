import type { NodeType, PortType } from "../language.ts";

const GOALS = ["goal", "goals"];

/** The entries that Nav2's nodes read unless a port of that name says otherwise. Nav2's own models leave this out. */
export const NAV2_ENTRIES: ReadonlyMap<string, readonly string[]> = new Map([
  ["GoalUpdated", GOALS],
  ["GlobalUpdatedGoal", GOALS],
  ["GoalUpdatedController", GOALS],
  ["SpeedController", GOALS],
  ["InitialPoseReceived", ["initial_pose_received"]],
]);

/** The ports of a type, with those entries as their defaults. */
export function portsWithDefaults(type: NodeType | undefined): readonly PortType[] {
  const entries = type && type.origin !== "defined" && NAV2_ENTRIES.get(type.id);
  if (!entries) return type?.ports ?? [];
  return [
    ...type.ports.filter(({ name }) => !entries.includes(name)),
    ...entries.map((name): PortType => ({ name, direction: "input", default: `{${name}}` })),
  ];
}
