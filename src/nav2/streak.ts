import type { TreeView } from "../index.ts";

/** The part of a condition's memory that holds the last tick that reached it. */
export interface Streak {
  tick?: number;
}

/**
 * Whether the tree's last tick reached this node too; to be asked once in each call. Where it did not, Nav2's
 * conditions have been reset, and begin anew.
 */
export function goesOn(streak: Streak, { ticks }: TreeView): boolean {
  const wasReached = (streak.tick ?? -Infinity) >= ticks - 1;
  streak.tick = ticks;
  return wasReached;
}
