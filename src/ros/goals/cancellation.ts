import type { Session } from "../session.ts";

/** How long a cancel has to show on the status topic, before another way is tried. */
const GRACE_MS = 60;
/** Two signs of an acceptance that are this close get one cancel. */
const SAME_MOMENT_MS = 20;
const FIRST_GAP_MS = 150;
const LONGEST_GAP_MS = 1000;

/** The ways to cancel one goal, and what is known of it. */
export interface Cancellable {
  byHandle(): void;
  /** Returns a function that stops waiting for the answer. */
  byUuid(): () => void;
  isAccepted(): boolean;
  /** Whether its UUID is known for sure. */
  isIdentified(): boolean;
  /** Whether the goal is seen to be stopping already. */
  isObeyed(): boolean;
}

/**
 * Cancels a goal until it is seen to stop. A bridge drops a cancel while it has no handle for the goal, and may never
 * get one, so a cancel also goes by UUID. Neither is repeated more than it must be: one by handle that crosses the
 * goal's result ties up a thread of the bridge for good, and one by UUID is slow.
 */
export class Cancellation {
  private readonly session: Session;
  private readonly goal: Cancellable;
  private readonly startedAt: number;
  private gapMs = FIRST_GAP_MS;
  private sentAt: number;
  private uuidDueAt: number;
  private dropUuid: (() => void) | undefined;

  /** A goal that `isEnding` gets a moment to end by itself, unless its UUID is known. */
  constructor(session: Session, goal: Cancellable, isEnding: boolean) {
    this.session = session;
    this.goal = goal;
    this.startedAt = this.sentAt = session.now();
    this.uuidDueAt = this.startedAt + (isEnding ? 0 : GRACE_MS);
    if (isEnding) this.beat();
    else goal.byHandle();
  }

  get ageMs(): number {
    return this.session.now() - this.startedAt;
  }

  /** Whether the quick first repeats are over. */
  get hasSlowed(): boolean {
    return this.gapMs === LONGEST_GAP_MS;
  }

  /** The goal has just been accepted, so the handle is there now or in a moment. */
  urge(): void {
    const now = this.session.now();
    if (this.goal.isObeyed()) return;
    this.gapMs = FIRST_GAP_MS;
    if (now - this.sentAt < SAME_MOMENT_MS) return;
    this.sentAt = now;
    this.goal.byHandle();
  }

  beat(): void {
    const { goal } = this;
    const now = this.session.now();
    if (goal.isObeyed() && now - this.sentAt < LONGEST_GAP_MS) return;
    if (now >= this.uuidDueAt && goal.isIdentified()) {
      this.drop();
      this.uuidDueAt = now + LONGEST_GAP_MS;
      this.dropUuid = goal.byUuid();
      if (!this.hasSlowed) this.sentAt = now;
    }
    // Each repeat makes a slow bridge slower, so quick ones are for when there is no other way.
    const isOnlyWay = goal.isAccepted() && !goal.isIdentified();
    if (now - this.sentAt < (isOnlyWay ? this.gapMs : LONGEST_GAP_MS)) return;
    this.gapMs = Math.min(2 * this.gapMs, LONGEST_GAP_MS);
    this.sentAt = now;
    goal.byHandle();
  }

  drop(): void {
    this.dropUuid?.();
  }
}
