import type { Clock } from "../define/clock.ts";
import type { Activation } from "../engine/activation.ts";
import type { Driver } from "../engine/services.ts";
import type { TreeState } from "../engine/tree-state.ts";
import { Alarm } from "./alarm.ts";

/** A tree that wakes itself on every tick is never at rest, so time moves on after this many turns. */
export const MOST_TURNS_AT_ONE_TIME = 1000;

interface MovableClock extends Clock {
  advance(ms: number, isEnough: () => boolean): Promise<void>;
}

/** Says when `run()` would tick a tree next, for code that ticks by hand on a virtual clock. */
export class Pace implements Driver {
  private readonly tree: TreeState;
  private readonly clock: MovableClock;
  private readonly periodMs: number;
  private readonly alarm: Alarm;
  private beatAt = -Infinity;
  private isWoken = false;
  /** How many ticks there have been since the clock last moved. */
  private turns = 0;

  constructor(tree: TreeState, clock: MovableClock, periodMs: number) {
    this.tree = tree;
    this.clock = clock;
    this.periodMs = periodMs;
    this.alarm = new Alarm(tree, () => this.wake());
  }

  wake(): void {
    this.isWoken = true;
  }

  tickAgain(): void {
    if (this.periodMs === Infinity) this.wake();
  }

  wakeAt(time: number, action?: Activation): void {
    this.alarm.request(time, action);
  }

  giveWay(): void {
    this.tree.services.driver = undefined;
  }

  beforeTick(): void {
    const now = this.clock.now();
    this.tree.services.driver ??= this;
    this.alarm.beforeTick();
    if (now >= this.beatAt) this.beatAt = now + this.periodMs;
    this.isWoken = false;
    this.turns++;
  }

  /** Moves the clock on to the next tick, or else to `deadline`. Says whether there is a tick by then. */
  async advance(deadline: number): Promise<boolean> {
    const { clock, alarm } = this;
    const before = clock.now();
    const isDue = (): boolean => this.isWoken && (this.turns < MOST_TURNS_AT_ONE_TIME || clock.now() > before);
    alarm.set();
    await clock.advance(Math.max(Math.min(this.beatAt, deadline) - before, 0), isDue);
    alarm.cancel();
    const hasTick = isDue() || this.beatAt <= deadline;
    if (clock.now() > before) this.turns = 0;
    return hasTick;
  }
}
