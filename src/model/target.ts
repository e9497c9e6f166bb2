/** The engines that a tree may be meant for, with BehaviorTree.CPP's releases from old to new. */
export const targets = [
  "tickwood",
  "btcpp-3.8",
  "btcpp-4.5",
  "btcpp-4.6",
  "btcpp-4.7",
  "btcpp-4.8",
  "btcpp-4.9",
  "btcpp-4.10",
] as const;

/** The engine that will run a tree. A release of BehaviorTree.CPP stands for its last patch. */
export type Target = (typeof targets)[number];

/** Whether a target is this release of BehaviorTree.CPP, or a later one. */
export function isAtLeast(target: Target, release: Exclude<Target, "tickwood">): boolean {
  return targets.indexOf(target) >= targets.indexOf(release);
}
