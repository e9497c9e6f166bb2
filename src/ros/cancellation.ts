import type { Session } from "./session.ts";

const FIRST_GAP_MS = 100;
const LONGEST_GAP_MS = 1000;

/** Repeats a cancel at growing intervals, since a bridge drops one that comes before the goal is accepted. */
export class Cancellation {
  private readonly session: Session;
  private readonly send: () => void;
  private readonly startedAt: number;
  private gapMs = FIRST_GAP_MS;
  private sentAt = 0;

  constructor(session: Session, send: () => void) {
    this.session = session;
    this.send = send;
    this.startedAt = session.now();
    this.urge();
  }

  get ageMs(): number {
    return this.session.now() - this.startedAt;
  }

  /** Whether the quick first repeats are over. */
  get hasSlowed(): boolean {
    return this.gapMs === LONGEST_GAP_MS;
  }

  /** Cancels now, and quickly again: there is new reason to think that it will be heard. */
  urge(): void {
    this.gapMs = FIRST_GAP_MS;
    this.sentAt = this.session.now();
    this.send();
  }

  beat(): void {
    if (this.session.now() - this.sentAt < this.gapMs) return;
    this.gapMs = Math.min(2 * this.gapMs, LONGEST_GAP_MS);
    this.sentAt = this.session.now();
    this.send();
  }
}
