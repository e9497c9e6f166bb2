import type { Clock } from "../define/clock.ts";
import { refuseIfBusy } from "../engine/lifecycle.ts";
import type { TreeState } from "../engine/tree-state.ts";
import type { Status } from "../model/status.ts";
import { JITTER_MS, OverrunWatch } from "./overruns.ts";
import { type Pacer, Run } from "./run.ts";
import { USUAL_PERIOD_MS } from "./sweeper.ts";
import type { Tree } from "./tree.ts";

/** What `tree.run` takes. */
export interface RunOptions {
  /** The time between ticks; 10 unless given. With `Infinity` the tree is ticked only when something wakes it. */
  readonly periodMs?: number | undefined;
  /** Halts the tree, and rejects the run with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

/** Ticks any number of trees on one steady period, and each at once when something wakes it. */
export class RunLoop {
  private readonly periodMs: number;
  private scheduler: Scheduler | undefined;

  constructor({ periodMs = USUAL_PERIOD_MS }: Pick<RunOptions, "periodMs"> = {}) {
    if (typeof periodMs !== "number" || !(periodMs >= 0)) {
      throw new RangeError(`periodMs is a number of milliseconds, or Infinity for no period; not ${periodMs}.`);
    }
    this.periodMs = periodMs;
  }

  /** Ticks `tree` now, and then with the loop's other trees. It ends as `tree.run` does. */
  async run(tree: Tree, options: Pick<RunOptions, "signal"> = {}): Promise<Status> {
    const { engine } = tree;
    const { signal } = options;
    if (
      typeof options !== "object" ||
      "aborted" in options ||
      typeof (signal?.aborted ?? signal ?? false) !== "boolean"
    ) {
      throw new TypeError("run() takes its options in an object, as in { periodMs: 10, signal: controller.signal }.");
    }
    const { clock, driver } = engine.services;
    refuseIfBusy(engine, "run");
    if (driver !== undefined && driver.giveWay === undefined)
      throw new Error("The tree is already being run. Await that run, or halt the tree first.");
    this.scheduler ??= new Scheduler(clock, this.periodMs);
    if (this.scheduler.clock !== clock) throw new Error("The trees of one loop must share a clock.");
    driver?.giveWay?.();
    return this.scheduler.start(engine, signal);
  }
}

class Scheduler implements Pacer {
  readonly clock: Clock;
  readonly isEventDriven: boolean;
  readonly watch: OverrunWatch;
  inRound = false;
  readonly periodMs: number;
  private count = 0;
  /** The run that started the beats, whose async context they have. */
  private first: Run | undefined;
  /** The runs that each beat ticks. One that has ended stays until the next beat. */
  private runs: Run[] = [];
  private woken: Run[] = [];
  /** Beats are counted from here, so that lateness does not add up. */
  private origin = 0;
  private beats = 0;
  private cancelBeat: (() => void) | undefined;
  private cancelWake: (() => void) | undefined;
  /** The tick that `cancelWake` cancels comes at the clock's pace. */
  private isPaced = false;

  constructor(clock: Clock, periodMs: number) {
    this.clock = clock;
    this.periodMs = periodMs;
    this.isEventDriven = periodMs === Infinity;
    this.watch = new OverrunWatch(clock, periodMs);
  }

  start(tree: TreeState, signal: AbortSignal | undefined): Promise<Status> {
    if (this.count++ === 0) {
      this.origin = this.clock.now();
      this.beats = 0;
    }
    const run = new Run(this, tree, signal);
    this.first ??= run;
    if (!this.isEventDriven) this.runs.push(run);
    if (signal?.aborted) run.abort();
    else this.round([run], this.inRound ? undefined : this.watch.begin(), run);
    this.first?.inContext(() => this.scheduleBeat(this.clock.now()));
    return run.result;
  }

  remove(): void {
    if (--this.count > 0) return;
    this.cancelBeat?.();
    this.cancelWake?.();
    this.cancelBeat = this.cancelWake = this.first = undefined;
    this.runs = [];
    this.woken = [];
  }

  /** The tick comes in a turn of its own, so that however often trees wake, sockets and timers are served. */
  wake(run: Run, mayPace = false): void {
    if (!run.isWoken) this.woken.push(run);
    run.isWoken = true;
    if (this.cancelWake !== undefined && (mayPace || !this.isPaced)) return;
    this.cancelWake?.();
    const paced = mayPace ? this.clock.pace?.(this.tickWoken) : undefined;
    this.isPaced = paced !== undefined;
    this.cancelWake = paced ?? this.clock.schedule(this.tickWoken, 0);
  }

  /** A round that begins within another is timed with that. It has the async context of the run `atHome` already. */
  private round(runs: readonly Run[], clockTime: number | undefined, atHome: Run | undefined): void {
    const isNested = this.inRound;
    this.inRound = true;
    // A run that joins within this round has had its tick.
    for (let index = 0, { length } = runs; index < length; index++) {
      if (runs[index] === atHome) runs[index].tick(index === 0 ? clockTime : undefined);
      else runs[index].inContext(runs[index].tickNow);
    }
    this.inRound = isNested;
    if (!isNested) this.watch.end("tick");
  }

  private readonly tickWoken = (): void => {
    // A run that a beat has ticked meanwhile may stand there twice.
    const runs = this.woken.filter((run) => run.takeWake());
    this.woken = [];
    this.cancelWake = undefined;
    this.round(runs, this.watch.begin(), undefined);
  };

  private readonly beat = (): void => {
    this.cancelBeat = undefined;
    if (this.runs.length > this.count) this.runs = this.runs.filter((run) => run.isOn);
    this.round(this.runs, this.watch.beginBeat(this.origin + this.beats * this.periodMs), this.first);
    this.scheduleBeat(this.watch.lapAt);
  };

  private scheduleBeat(now: number): void {
    if (this.isEventDriven || this.count === 0 || this.cancelBeat !== undefined) return;
    const { periodMs } = this;
    const elapsed = now - this.origin;
    this.beats++;
    // A beat that is only a little late is made up. A later one is dropped.
    if (periodMs > 0 && elapsed - this.beats * periodMs > JITTER_MS) this.beats = Math.ceil(elapsed / periodMs);
    this.cancelBeat = this.clock.schedule(this.beat, periodMs > 0 ? this.beats * periodMs - elapsed : 0);
  }
}
