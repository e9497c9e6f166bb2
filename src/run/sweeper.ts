import { NodeError } from "../define/errors.ts";
import { tickAside } from "../engine/lifecycle.ts";
import type { Driver } from "../engine/services.ts";
import { tickCleanups } from "../engine/stopping/cleanup.ts";
import { settled, windDownsOf } from "../engine/stopping/wind-down.ts";
import { OWES_CLEANUPS, PAUSED, STILL, type TreeState } from "../engine/tree-state.ts";
import { statusOf } from "../engine/word.ts";
import { RUNNING } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { keepContext } from "./async-context.ts";

export const USUAL_PERIOD_MS = 10;

/** Ticks the cleanups of a tree that nothing else runs. */
class Sweeper implements Driver {
  /** What its ticks have thrown. */
  readonly errors: unknown[] = [];
  private readonly tree: TreeState;
  private readonly periodMs: number;
  private readonly inContext = keepContext();
  private timer: { readonly time: number; readonly cancel: () => void } | undefined;

  constructor(tree: TreeState, periodMs: number) {
    this.tree = tree;
    this.periodMs = periodMs;
    tree.services.driver = this;
    this.wake();
  }

  wake(): void {
    this.tickAt(-Infinity);
  }

  tickAgain(): void {
    this.tickAt(this.tree.now() + this.periodMs);
  }

  /** A time that has passed is that of a node which only a real tick reaches. */
  wakeAt(time: number): void {
    if (time > this.tree.now()) this.tickAt(time);
  }

  giveWay(): void {
    const { services } = this.tree;
    this.timer?.cancel();
    if (services.driver === this) services.driver = undefined;
  }

  private tickAt(time: number): void {
    const { tree, timer } = this;
    if ((tree.mode & OWES_CLEANUPS) === 0 || (timer !== undefined && timer.time <= time)) return;
    timer?.cancel();
    this.timer = { time, cancel: tree.services.clock.schedule(() => this.inContext(this.tick), time - tree.now()) };
  }

  private readonly tick = (): void => {
    const { tree } = this;
    this.timer = undefined;
    if ((tree.mode & (OWES_CLEANUPS | PAUSED | STILL)) !== OWES_CLEANUPS) return;
    try {
      tickAside(tree, () => tickCleanups(tree));
    } catch (error) {
      this.errors.push(error);
    }
    // One that has yet to start is woken by what it follows.
    if (windDownsOf(tree).cleanups.some((each) => statusOf(each.tree, each.node) === RUNNING)) this.tickAgain();
  };
}

/** Waits until the tree has wound down, and ticks its cleanups unless a run does. Gives what they threw. */
export async function windDown(tree: TreeState, periodMs = USUAL_PERIOD_MS): Promise<unknown[]> {
  const { driver, windDowns } = tree.lazyServices ?? {};
  if (windDowns === undefined || windDowns.areSettled) return [];
  const isDriven = driver instanceof Sweeper || (driver !== undefined && driver.giveWay === undefined);
  const sweeper = isDriven ? undefined : new Sweeper(tree, periodMs < Infinity ? periodMs : USUAL_PERIOD_MS);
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
