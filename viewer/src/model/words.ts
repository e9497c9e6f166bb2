import type { ErrorEvent } from "../../../src/observe/events.ts";
import type { Mark } from "./history.ts";
import type { Moment } from "./moments.ts";
import type { Session } from "./session.ts";

/** What a node did, for each mark. */
export const VERBS: Readonly<Record<Mark, string>> = {
  running: "running",
  success: "succeeded",
  failure: "failed",
  halted: "halted",
  skipped: "skipped",
};

/** What two runs side by side are called. */
export const SIDES = ["Recorded", "Replayed"] as const;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toPrecision(3))} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** What a node threw, less the words that say which node it is and where, since the page shows that. */
export function formatThrown({ message }: ErrorEvent): string {
  return message.replace(/^[^\n]*?<[^\n]*> at [^\n]*? threw: /, "");
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

const pad = (number: number, digits = 2) => String(number).padStart(digits, "0");

/** "17:08:39.120", in the browser's zone. */
export function formatTimeOfDay(wall: number): string {
  const date = new Date(wall);
  return `${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}.${pad(date.getMilliseconds(), 3)}`;
}

/** "2027-01-04 17:08:39.120 UTC+05:30". */
export function formatDate(wall: number): string {
  const date = new Date(wall);
  const behind = date.getTimezoneOffset();
  const zone = `UTC${behind > 0 ? "-" : "+"}${pad(Math.floor(Math.abs(behind) / 60))}:${pad(Math.abs(behind) % 60)}`;
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())} ${formatTimeOfDay(wall)} ${zone}`;
}

/** "tick 412" or, where nobody counts ticks, "3.250 s". */
export function formatOwnMoment({ tick, time }: Moment): string {
  return tick > 0 ? `tick ${tick}` : `${(time / 1000).toFixed(3)} s`;
}

/** A moment as the user has chosen to see it. */
export function formatMoment({ showsTimeOfDay, history }: Session, moment: Moment): string {
  if (showsTimeOfDay) return formatTimeOfDay(history.moments.wallAt(moment));
  return formatOwnMoment(history.hasTicks ? moment : { tick: 0, time: moment.time });
}
