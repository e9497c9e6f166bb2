import type { Clock } from "../index.ts";

const BEAT_MS = 100;
const LONGEST_STEP_MS = 1000;

/**
 * A steady beat on which deadlines are checked. Its time almost stops while the thread is blocked. The answers that
 * came meanwhile are not read yet, so the robot must not be taken for silent.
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
