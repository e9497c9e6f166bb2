import { type Clock, systemClock, timeOfFiring } from "../define/clock.ts";
import { setMeter } from "../engine/intercept.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Meter } from "../engine/services.ts";
import type { TreeState } from "../engine/tree-state.ts";

/** After an overrun, single nodes are timed for twice as many rounds as had passed since the last, within these bounds. */
const FEWEST_ON_ALERT = 100;
const MOST_ON_ALERT = 1000;
const QUIET_MS = 5000;
/** A clock whose timers were on time for so many beats in a row is taken at its word. */
const PUNCTUAL_BEATS = 100;
/** A first tick runs code that is not compiled yet. It is reported only if one node takes this much more than the period. */
const WARM_UP_MS = 30;
/** A beat that is no later than this is on time: the rest is timer jitter. */
export const JITTER_MS = 2;

/** Times the rounds of a run loop, and reports those that overrun its period. After one, it finds the node to blame. */
export class OverrunWatch implements Meter {
  readonly applies: boolean;
  /** The clock's time at the start of this round, and at its last lap or its end. */
  startedAt = 0;
  lapAt = 0;
  private readonly clock: Clock;
  private readonly periodMs: number;
  private alertRounds = 0;
  private quietRounds = 0;
  private punctualBeats = 0;
  private isStartAssumed = false;
  private isCold = false;
  private tree: TreeState | undefined;
  private slowest: { tree: TreeState; node: NodeRecord; ms: number } | undefined;
  private readonly told = new WeakMap<object, { at: number; untold: number }>();

  constructor(clock: Clock, periodMs: number) {
    this.clock = clock;
    this.periodMs = periodMs;
    this.applies = periodMs > 0 && periodMs < Infinity;
  }

  /** Begins a round. Gives the clock's time, if it was read. */
  begin(now?: number): number | undefined {
    if (!this.applies) return undefined;
    this.startedAt = this.lapAt = now ?? this.clock.now();
    this.isStartAssumed = false;
    return this.startedAt;
  }

  /** As `begin`, for a beat that was due at `dueAt`. Most need no reading, so a round reads the clock only at its end. */
  beginBeat(dueAt: number): number | undefined {
    if (this.punctualBeats >= PUNCTUAL_BEATS) {
      this.startedAt = dueAt;
      this.isStartAssumed = true;
      return undefined;
    }
    const firedAt = timeOfFiring(this.clock);
    const now = this.begin(firedAt !== undefined && firedAt >= dueAt && dueAt > this.lapAt ? firedAt : undefined);
    const isPunctual = now !== undefined && now - dueAt <= JITTER_MS && this.clock !== systemClock;
    this.punctualBeats = isPunctual && this.alertRounds === 0 ? this.punctualBeats + 1 : 0;
    return now;
  }

  /** Says whose nodes run next. A halt is rare and has no next round, so its nodes are always timed. */
  enter(tree: TreeState, isHalt: boolean): void {
    if (!this.applies) return;
    this.tree = tree;
    this.isCold ||= tree.ticks === 0 && this.clock === systemClock;
    const meter = isHalt || this.isCold || this.alertRounds > 0 ? this : undefined;
    if (tree.services.meter !== meter) setMeter(tree, meter);
  }

  lap(node: NodeRecord): void {
    if (this.tree === undefined) return;
    const now = this.clock.now();
    const ms = now - this.lapAt;
    // Most laps are too short to be the cause of anything, and are not worth an allocation.
    if (ms > (this.slowest?.ms ?? this.periodMs / 10)) this.slowest = { tree: this.tree, node, ms };
    this.lapAt = now;
  }

  /** Leaves out of this round the time for which a debugger held it. */
  excuse(ms: number): void {
    this.startedAt += ms;
    this.lapAt += ms;
  }

  end(what: "tick" | "halt"): void {
    const { tree } = this;
    if (tree === undefined) return;
    this.tree = undefined;
    this.lapAt = this.clock.now();
    this.quietRounds++;
    const tookMs = this.isCold ? (this.slowest?.ms ?? 0) - WARM_UP_MS : this.lapAt - this.startedAt;
    this.isCold = false;
    if (tookMs > this.periodMs) this.report(tree, what);
    else if (this.alertRounds > 0) this.alertRounds--;
    this.slowest = undefined;
  }

  private report(tree: TreeState, what: string): void {
    const { slowest, lapAt: now } = this;
    const tookMs = now - this.startedAt;
    const since = this.isStartAssumed ? 0 : this.quietRounds;
    this.alertRounds = Math.min(Math.max(2 * since, this.alertRounds, FEWEST_ON_ALERT), MOST_ON_ALERT);
    this.quietRounds = this.punctualBeats = 0;
    const subject = slowest?.node ?? this;
    const last = this.told.get(subject);
    if (last !== undefined && now - last.at < QUIET_MS) {
      last.untold++;
      return;
    }
    this.told.set(subject, { at: now, untold: 0 });
    const culprit = slowest ? ` ${slowest.node.path} took ${slowest.ms.toFixed(1)} ms of that.` : "";
    const repeats = last?.untold ? ` There were ${last.untold} more like it since the last report.` : "";
    const took = this.isStartAssumed
      ? `ended ${tookMs.toFixed(1)} ms after it was due`
      : `took ${tookMs.toFixed(1)} ms`;
    const message = `A ${what} ${took}, but the period is ${this.periodMs} ms.${culprit}${repeats}`;
    (slowest?.tree ?? tree).report({ kind: "overrun", node: slowest?.node, tookMs, message });
    this.lapAt = this.clock.now();
  }
}
