import { type Clock, systemClock } from "../index.ts";

/** The clock and the deadlines of a connection. */
export interface Timing {
  readonly clock: Clock;
  /** How often each server is asked whether it is there; 1,000 unless given. */
  readonly probeMs: number;
  /** How long a server may take to accept a goal or to answer, and a bridge to answer; 4,000 unless given. */
  readonly answerMs: number;
  /** A server that gives neither an answer nor feedback for this long is taken for dead; 10,000 unless given. */
  readonly silenceMs: number;
}

export function timingOf(options: Partial<Timing>): Timing {
  const { clock = systemClock, probeMs = 1000, answerMs = 4000, silenceMs = 2.5 * answerMs } = options;
  for (const [name, value] of Object.entries({ probeMs, answerMs, silenceMs })) {
    if (!(value > 0)) throw new RangeError(`${name} is a number of milliseconds above 0, not ${value}.`);
  }
  return { clock, probeMs, answerMs, silenceMs };
}
