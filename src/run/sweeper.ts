import { NodeError } from "../define/errors.ts";
import type { Activation } from "../engine/activation.ts";
import { tickAside } from "../engine/lifecycle.ts";
import type { Driver } from "../engine/services.ts";
import { tickCleanups } from "../engine/stopping/cleanup.ts";
import { settled, windDownsOf } from "../engine/stopping/wind-down.ts";
import { OWES_CLEANUPS, PAUSED, STILL, type TreeState } from "../engine/tree-state.ts";
import { statusOf } from "../engine/word.ts";
import { RUNNING } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { Alarm } from "./alarm.ts";
import { keepContext } from "./async-context.ts";
import { WriteFollower } from "./write-follower.ts";

export const USUAL_PERIOD_MS = 10;

/** Ticks the cleanups of a tree that nothing else runs. */
class Sweeper implements Driver {
  /** What its ticks have thrown. */
  readonly errors: unknown[] = [];
  private readonly tree: TreeState;
  private readonly periodMs: number;
  private readonly inContext = keepContext();
  private readonly alarm: Alarm;
  private readonly writes: WriteFollower | undefined;
  private next: { readonly isAtOnce: boolean; readonly cancel: () => void } | undefined;

  constructor(tree: TreeState, periodMs: number, alarm: Alarm | undefined) {
    this.tree = tree;
    this.periodMs = periodMs;
    this.alarm = new Alarm(tree, () => this.inContext(this.tick), alarm);
    this.writes = tree.services.clock.pace && new WriteFollower(tree);
    tree.services.driver = this;
    this.wake();
  }

  wake(): void {
    this.writes?.noteWake();
    this.askForTick(true);
  }

  tickAgain(): void {
    this.askForTick(false);
  }

  /** A time that has passed is that of a node which only a real tick reaches. */
  wakeAt(time: number, action?: Activation): void {
    if (time <= this.tree.now() || (this.tree.mode & OWES_CLEANUPS) === 0) return;
    this.alarm.request(time, action);
    this.alarm.set();
  }

  giveWay(): void {
    const { services } = this.tree;
    this.next?.cancel();
    this.alarm.cancel();
    if (services.driver === this) services.driver = undefined;
  }

  private askForTick(isAtOnce: boolean): void {
    const { tree, next } = this;
    if ((tree.mode & OWES_CLEANUPS) === 0 || (next !== undefined && (next.isAtOnce || !isAtOnce))) return;
    next?.cancel();
    const { clock } = tree.services;
    const tick = (): void => this.inContext(this.tick);
    const paced = isAtOnce ? undefined : clock.pace?.(tick);
    this.next = { isAtOnce, cancel: paced ?? clock.schedule(tick, isAtOnce ? 0 : this.periodMs) };
  }

  private readonly tick = (): void => {
    const { tree, alarm, writes } = this;
    this.next?.cancel();
    this.next = undefined;
    if ((tree.mode & (OWES_CLEANUPS | PAUSED | STILL)) !== OWES_CLEANUPS) return;
    alarm.beforeTick();
    writes?.beforeTick();
    try {
      tickAside(tree, () => tickCleanups(tree));
    } catch (error) {
      this.errors.push(error);
    }
    if (tree.services.driver === this) alarm.set();
    // One that has yet to start is woken by what it follows.
    const isBusy = windDownsOf(tree).cleanups.some((each) => statusOf(each.tree, each.node) === RUNNING);
    if (isBusy && (writes === undefined || writes.earnedAnother() || alarm.needsPolling)) this.tickAgain();
  };
}

/** Waits until the tree has wound down, and ticks its cleanups unless a run does. Gives what they threw. */
export async function windDown(tree: TreeState, periodMs = USUAL_PERIOD_MS, alarm?: Alarm): Promise<unknown[]> {
  const { driver, windDowns } = tree.lazyServices ?? {};
  if (windDowns === undefined || windDowns.areSettled) return [];
  const isDriven = driver instanceof Sweeper || (driver !== undefined && driver.giveWay === undefined);
  const sweeper = isDriven ? undefined : new Sweeper(tree, periodMs < Infinity ? periodMs : USUAL_PERIOD_MS, alarm);
  // More may be left behind before this goes on, and a caller that finds this sweeper relies on it.
  do await settled(tree);
  while (sweeper !== undefined && tree.services.driver === sweeper && !windDowns.areSettled);
  sweeper?.giveWay();
  return sweeper?.errors ?? [];
}

/** The first error, which is the caller's to get. The others go with it where they can, and are reported otherwise. */
export function joinErrors(tree: TreeState, [first, ...others]: readonly unknown[]): unknown {
  for (const error of others) {
    if (first instanceof NodeError && error instanceof NodeError) first.suppressed.push(error);
    else tree.report({ kind: "node", error, message: messageOf(error) });
  }
  return first;
}
