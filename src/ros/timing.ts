import { type Clock, systemClock } from "../core/clock.ts";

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

const BEAT_MS = 100;
const LONGEST_STEP_MS = 1000;

/**
 * A steady beat on which deadlines are checked. Its time all but stands still while the thread is blocked: the answers
 * of that stretch have yet to be read, so the silence is ours and not the robot's.
 */
export class Pulse {
  private readonly clock: Clock;
  private time = 0;
  private lastBeat: number;
  private cancel: () => void;

  constructor(clock: Clock, onBeat: () => void) {
    const beat = (): void => {
      this.time = this.now();
      this.lastBeat = clock.now();
      this.cancel = clock.schedule(beat, BEAT_MS);
      onBeat();
    };
    this.clock = clock;
    this.lastBeat = clock.now();
    this.cancel = clock.schedule(beat, BEAT_MS);
  }

  now(): number {
    return this.time + Math.min(this.clock.now() - this.lastBeat, LONGEST_STEP_MS);
  }

  stop(): void {
    this.cancel();
  }
}
