import { afterMessage, type Clock } from "../define/clock.ts";
import { countLeading } from "../model/collections.ts";
import { keepContext } from "../run/async-context.ts";
import { MOST_TURNS_AT_ONE_TIME } from "../run/pace.ts";

interface Timer {
  readonly due: number;
  /** Of two that are due together, the one that was set first goes first. */
  readonly serial: number;
  readonly callback: () => void;
}

/** A clock that moves only when told. Give it to `createTree` as `clock`. It uses no timers, real or fake. */
export class VirtualClock implements Clock {
  private time: number;
  /** Latest first, so that the next one is taken from the end. */
  private readonly timers: Timer[] = [];
  private serial = 0;
  private immediates = 0;

  constructor(start = 0) {
    this.time = start;
  }

  /** How many calls are scheduled. */
  get pending(): number {
    return this.timers.length + this.immediates;
  }

  now(): number {
    return this.time;
  }

  schedule(callback: () => void, delayMs: number): () => void {
    if (delayMs <= 0) return this.scheduleImmediate(callback);
    const inContext = keepContext();
    const timer = { due: this.time + delayMs, serial: this.serial++, callback: () => inContext(callback) };
    this.timers.splice(this.placeOf(timer), 0, timer);
    return () => {
      const index = this.placeOf(timer);
      if (this.timers[index] === timer) this.timers.splice(index, 1);
    };
  }

  /** A promise that resolves `ms` later on this clock, or rejects when `signal` aborts. For async actions under test. */
  sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        cancel();
        reject(signal?.reason);
      };
      const cancel = this.schedule(() => {
        signal?.removeEventListener("abort", abort);
        resolve();
      }, ms);
      signal?.addEventListener("abort", abort, { once: true });
    });
  }

  /**
   * Moves on by `ms`, deadline by deadline, or only until `isEnough`. At each, promises settle and woken trees tick
   * before time goes on.
   */
  async advance(ms: number, isEnough?: () => boolean): Promise<void> {
    const end = this.later(ms);
    await this.comeToRest();
    for (let next = this.timers.at(-1); next !== undefined && next.due <= end; next = this.timers.at(-1)) {
      if (next.due > this.time && isEnough?.()) return;
      this.timers.pop();
      this.time = Math.max(this.time, next.due);
      next.callback();
      await this.comeToRest();
    }
    if (!isEnough?.()) this.time = Math.max(this.time, end);
  }

  /** Moves on by `ms` at once and calls nothing, as when the thread is busy. The next `advance` makes the late calls. */
  jump(ms: number): void {
    this.time = this.later(ms);
  }

  private placeOf({ due, serial }: Timer): number {
    return countLeading(this.timers, (other) => other.due > due || (other.due === due && other.serial > serial));
  }

  private later(ms: number): number {
    if (!(ms >= 0 && ms < Infinity)) throw new RangeError(`A clock moves forward by a finite time, not by ${ms}.`);
    return this.time + ms;
  }

  /** A call with no delay needs no time to pass, so it does not wait for `advance`. */
  private scheduleImmediate(callback: () => void): () => void {
    let isPending = true;
    const forget = (): void => {
      if (isPending) this.immediates--;
      isPending = false;
    };
    this.immediates++;
    const cancel = afterMessage(() => {
      if (!isPending) return;
      forget();
      callback();
    });
    return () => {
      forget();
      cancel();
    };
  }

  private async comeToRest(): Promise<void> {
    for (let turn = 0; turn === 0 || (this.immediates > 0 && turn < MOST_TURNS_AT_ONE_TIME); turn++) {
      await new Promise<void>(afterMessage);
    }
  }
}
