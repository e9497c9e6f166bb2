import type { Clock } from "./clock.ts";

/** No time passes on this clock, so no timer fires. It is for tools that decide themselves when a timer is due. */
export const stillClock: Clock = { now: () => 0, schedule: () => () => {} };
