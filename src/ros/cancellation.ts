import type { Session } from "./session.ts";

export const FIRST_GAP_MS = 40;
const LONGEST_GAP_MS = 1000;

/** What a cancellation does, and what it knows of its goal. */
export interface Cancellable {
  /** `isOverdue` is set once the quick first repeats are over. */
  send(isRepeat: boolean, isOverdue: boolean): void;
  /** Whether the goal is seen to be stopping already. */
  isObeyed(): boolean;
}

/**
 * Repeats a cancel until the goal is seen to stop, since a bridge drops one for which it has no handle. It does so no
 * more than it must: each cancel that crosses the goal's result ties up a thread of the bridge for good.
 */
export class Cancellation {
  private readonly session: Session;
  private readonly goal: Cancellable;
  private readonly startedAt: number;
  private gapMs = FIRST_GAP_MS;
  private sentAt = 0;

  constructor(session: Session, goal: Cancellable) {
    this.session = session;
    this.goal = goal;
    this.startedAt = session.now();
    this.restart();
  }

  get ageMs(): number {
    return this.session.now() - this.startedAt;
  }

  /** Whether the quick first repeats are over. */
  get hasSlowed(): boolean {
    return this.gapMs === LONGEST_GAP_MS;
  }

  /** Cancels now, since there is new reason to think that it will be heard. */
  urge(): void {
    if (!this.goal.isObeyed()) this.restart();
  }

  beat(): void {
    if (this.session.now() - this.sentAt < this.gapMs) return;
    const { hasSlowed } = this;
    this.gapMs = Math.min(2 * this.gapMs, LONGEST_GAP_MS);
    this.sentAt = this.session.now();
    if (hasSlowed || !this.goal.isObeyed()) this.goal.send(true, hasSlowed);
  }

  private restart(): void {
    this.gapMs = FIRST_GAP_MS;
    this.sentAt = this.session.now();
    this.goal.send(false, false);
  }
}
