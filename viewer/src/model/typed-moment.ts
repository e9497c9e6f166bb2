import type { History } from "./history.ts";
import type { Moment } from "./moments.ts";
import { formatDate } from "./words.ts";

const TICK = /^(?:tick\s*)?(\d{1,8})$|^tick\s*(\d+)$/i;
const SINCE_START = /^(\d+(?:\.\d*)?)\s*(ms|s|min)?$/i;
/** Seconds since 1970, as ROS prints them; or milliseconds, microseconds or nanoseconds. */
const EPOCH = /^(\d{10})(?:\.(\d+)|(\d{3}|\d{6}|\d{9}))?$/;
const TIME_OF_DAY =
  /^(?:(\d{4}-\d\d-\d\d)[T\s]+)?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*(Z|UTC|(?:UTC)?[+-]\d\d:?\d\d)?$/i;
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, min: 60_000 };
const DAY_MS = 86_400_000;
/** The page shows whole milliseconds, so a time that was copied from it means all of that millisecond. */
const WITHIN_MS = 0.999;
/** A time without its seconds' fraction may lie this far outside the run. */
const SLACK_MS = 1000;

/** A time with no date is on the day that brings it nearest to the run. */
function wallOf(text: string, first: number, last: number): number | undefined {
  const epoch = EPOCH.exec(text);
  if (epoch) return Math.floor(Number(`${epoch[1]}.${epoch[2] ?? epoch[3] ?? 0}`) * 1000 + 0.001);
  const [isTime, date, hours, minutes, seconds = "00", fraction = "", typedZone = ""] = TIME_OF_DAY.exec(text) ?? [];
  if (!isTime) return undefined;
  const zone = typedZone.replace(/^(UTC|Z)$/i, "Z").replace(/^(?:UTC)?([+-]\d\d):?/i, "$1:");
  const clock = `${hours.padStart(2, "0")}:${minutes}:${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}${zone}`;
  const days = date ? [date] : [0, 1, -1].map((day) => formatDate(first + day * DAY_MS).slice(0, 10));
  const distance = (wall: number) => Math.max(first - wall, wall - last, 0);
  const walls = days.map((day) => Date.parse(`${day}T${clock}`)).filter(Number.isFinite);
  return walls.sort((a, b) => distance(a) - distance(b))[0];
}

/** The moment that somebody typed, or else a sentence that says why there is none. */
export function readMoment(typed: string, history: History): Moment | string {
  const { moments } = history;
  const text = typed.trim().replace(/^\[(.*)\]$/, "$1");
  const first = history.momentAt(history.start + 1);
  const last = history.momentAt(history.length);
  if (history.length <= history.start || first === undefined || last === undefined) return "Nothing has happened yet.";
  const [from, to] = [moments.wallAt(first), moments.wallAt(last)];
  const wall = wallOf(text, from || 0, to || 0);
  if (wall !== undefined) {
    if (!moments.knowsTimeOfDay) return "This recording does not hold the time of day.";
    const isWithin = wall > from - SLACK_MS && wall < to + SLACK_MS;
    return isWithin ? moments.atWall(wall + WITHIN_MS) : `The run is from ${formatDate(from)} to ${formatDate(to)}.`;
  }
  const ticks = history.hasTicks ? TICK.exec(text) : null;
  if (ticks) {
    const tick = Number(ticks[1] ?? ticks[2]);
    const isWithin = tick >= first.tick && tick <= last.tick;
    return isWithin ? { tick, time: 0 } : `The run is from tick ${Math.max(first.tick, 1)} to tick ${last.tick}.`;
  }
  const [, amount, unit = "s"] = SINCE_START.exec(text) ?? [];
  if (amount === undefined)
    return `Type a time such as 17:08:39.120 or 3.25 s${history.hasTicks ? ", or a tick" : ""}.`;
  const time = Number(amount) * UNIT_MS[unit.toLowerCase()];
  if (time < last.time + SLACK_MS) return moments.atTime(time + (history.hasTicks ? 0 : 0.5));
  return `The run ends at ${(last.time / 1000).toFixed(3)} s.`;
}
