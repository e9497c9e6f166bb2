import { CancellationScope, sleep } from "@temporalio/workflow";
import type { Clock } from "../index.ts";

/** So many ticks may follow one event at once: of a tree that only asks to go on, and in all. */
const MOST_PACED = 100;
const MOST_TURNS = 1000;
/** After each batch of calls the workflow waits for its promises, which takes as long as many ticks. */
const TURNS_A_BATCH = 10;

/** A hundred years. A longer one could overflow in the server. */
const LONGEST_TIMER_MS = 100 * 365 * 24 * 3_600_000;

interface Call {
  readonly callback: () => void;
  /** A call that is wanted at once has none. */
  readonly time?: number;
  readonly isPaced?: boolean;
}

/**
 * A tree's clock in a workflow. It calls back only within `turn`, and starts Temporal's timers only in `setTimers`,
 * so a deadline that comes and goes within a workflow task leaves nothing in the history.
 */
export class WorkflowClock implements Clock {
  private readonly calls = new Set<Call>();
  private readonly timers = new Map<number, CancellationScope>();
  private readonly periodMs: number;
  private readonly onChange: () => void;
  /** A timer that has fired proves its time, whatever the workflow's clock reads. */
  private latest = 0;
  private turns = 0;
  private paced = 0;
  /** When a tree that has used up its turns gets more. */
  private beatAt: number | undefined;

  constructor(periodMs: number, onChange: () => void) {
    this.periodMs = periodMs;
    this.onChange = onChange;
  }

  now(): number {
    this.latest = Math.max(this.latest, Date.now());
    return this.latest;
  }

  schedule(callback: () => void, delayMs: number): () => void {
    return this.add(delayMs > 0 ? { callback, time: Math.ceil(this.now() + delayMs) } : { callback });
  }

  pace(callback: () => void): () => void {
    return this.add({ callback, isPaced: true });
  }

  /** Something has happened, so the tree may tick at once again. */
  refill(): void {
    this.turns = this.paced = 0;
  }

  /** Makes the calls that are due, and those that they ask for. Says whether there were any. */
  turn(): boolean {
    const { turns } = this;
    while (this.callNext());
    if (this.turns === turns) return false;
    this.turns += TURNS_A_BATCH;
    return true;
  }

  private callNext(): boolean {
    for (const call of this.calls) {
      const { time, isPaced } = call;
      if (time !== undefined && time > this.now()) continue;
      if (this.turns >= MOST_TURNS || (isPaced && this.paced >= MOST_PACED)) continue;
      this.turns++;
      if (isPaced) this.paced++;
      this.calls.delete(call);
      call.callback();
      return true;
    }
    return false;
  }

  /** The time of the next call that waits for one. */
  get dueAt(): number {
    return Math.min(...Array.from(this.calls, ({ time }) => time ?? Infinity));
  }

  /** When `turn` will have something to do, now that it has not. */
  get nextTurnAt(): number {
    const isStarved = [...this.calls].some(({ time = 0 }) => time <= this.now());
    if (!isStarved || (this.beatAt ?? 0) <= this.now()) this.beatAt = undefined;
    if (isStarved) this.beatAt ??= this.now() + this.periodMs;
    return Math.min(this.beatAt ?? Infinity, this.dueAt > this.now() ? this.dueAt : Infinity);
  }

  /** Sees to it that the workflow wakes at `time`, and no sooner. A later timer stays, as its deadline may count again. */
  setTimers(time: number): void {
    for (const [other, scope] of this.timers) {
      if (other >= time) continue;
      scope.cancel();
      this.timers.delete(other);
    }
    if (time === Infinity || this.timers.has(time)) return;
    const scope = new CancellationScope();
    this.timers.set(time, scope);
    const fire = (): void => {
      this.timers.delete(time);
      this.latest = Math.max(this.latest, time);
      this.onChange();
    };
    scope.run(() => sleep(Math.min(time - this.now(), LONGEST_TIMER_MS))).then(fire, () => {});
  }

  private add(call: Call): () => void {
    this.calls.add(call);
    this.onChange();
    return () => {
      if (this.calls.delete(call)) this.onChange();
    };
  }
}
