import type { TreeEvent } from "../../../src/observe/events.ts";
import type { Mark } from "./history.ts";

/** What a node did, for each mark. */
export const VERBS: Readonly<Record<Mark, string>> = {
  running: "running",
  success: "succeeded",
  failure: "failed",
  halted: "halted",
  skipped: "skipped",
};

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toPrecision(3))} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** "tick 412" or, where nobody counts ticks, "3.250 s". */
export function formatMoment({ tick, time }: Pick<TreeEvent, "tick" | "time">): string {
  return tick > 0 ? `tick ${tick}` : `${(time / 1000).toFixed(3)} s`;
}
