import type { Clock } from "../define/clock.ts";
import { refuseIfBusy } from "../engine/lifecycle.ts";
import type { TreeState } from "../engine/tree-state.ts";
import type { Status } from "../model/status.ts";
import { OverrunWatch } from "./overruns.ts";
import { type Pacer, Run } from "./run.ts";
import type { Tree } from "./tree.ts";

/** What `tree.run` takes. */
export interface RunOptions {
  /** The time between ticks; 10 unless given. With `Infinity` the tree is ticked only when something wakes it. */
  readonly periodMs?: number;
  /** Halts the tree, and rejects the run with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A round that is no later than this is timer jitter, and is made up. A later one is dropped. */
const JITTER_MS = 2;

/** Ticks any number of trees on one steady period, and each at once when something wakes it. */
export class RunLoop {
  private readonly periodMs: number;
  private scheduler: Scheduler | undefined;

  constructor({ periodMs = 10 }: Pick<RunOptions, "periodMs"> = {}) {
    if (typeof periodMs !== "number" || !(periodMs >= 0)) {
      throw new RangeError(`periodMs is a number of milliseconds, or Infinity for no period; not ${periodMs}.`);
    }
    this.periodMs = periodMs;
  }

  /** Ticks `tree` now, and then with the loop's other trees. It ends as `tree.run` does. */
  async run({ engine }: Tree, options: Pick<RunOptions, "signal"> = {}): Promise<Status> {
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
    if (driver !== undefined) throw new Error("The tree is already being run. Await that run, or halt the tree first.");
    this.scheduler ??= new Scheduler(clock, this.periodMs);
    if (this.scheduler.clock !== clock) throw new Error("The trees of one loop must share a clock.");
    return this.scheduler.start(engine, signal);
  }
}

class Scheduler implements Pacer {
  readonly clock: Clock;
  readonly isEventDriven: boolean;
  readonly watch: OverrunWatch;
  inRound = false;
  private readonly periodMs: number;
  private readonly runs = new Set<Run>();
  private readonly woken = new Set<Run>();
  /** Beats are counted from here, so that lateness does not add up. */
  private origin = 0;
  private beats = 0;
  private cancelBeat: (() => void) | undefined;
  private cancelWake: (() => void) | undefined;

  constructor(clock: Clock, periodMs: number) {
    this.clock = clock;
    this.periodMs = periodMs;
    this.isEventDriven = periodMs === Infinity;
    this.watch = new OverrunWatch(clock, periodMs);
  }

  start(tree: TreeState, signal: AbortSignal | undefined): Promise<Status> {
    if (this.runs.size === 0) {
      this.origin = this.clock.now();
      this.beats = 0;
    }
    const run = new Run(this, tree, signal);
    this.runs.add(run);
    this.watch.nodeCount += tree.blueprint.records.length;
    if (signal?.aborted) run.abort();
    else this.round([run]);
    this.scheduleBeat();
    return run.result;
  }

  remove(run: Run): void {
    this.runs.delete(run);
    this.woken.delete(run);
    this.watch.nodeCount -= run.tree.blueprint.records.length;
    if (this.runs.size > 0) return;
    this.cancelBeat?.();
    this.cancelWake?.();
    this.cancelBeat = this.cancelWake = undefined;
  }

  /** The tick comes in a turn of its own, so that however often trees wake, sockets and timers are served. */
  wake(run: Run): void {
    this.woken.add(run);
    this.cancelWake ??= this.clock.schedule(this.tickWoken, 0);
  }

  private round(runs: Iterable<Run>): void {
    const isNested = this.inRound;
    if (!isNested) this.watch.begin();
    this.inRound = true;
    for (const run of runs) {
      if (this.woken.size > 0) this.woken.delete(run);
      if (run.tree.services.driver === run) run.tick();
    }
    this.inRound = isNested;
    if (!isNested) this.watch.end("tick");
  }

  private readonly tickWoken = (): void => {
    this.cancelWake = undefined;
    this.round([...this.woken]);
  };

  private readonly beat = (): void => {
    this.cancelBeat = undefined;
    this.round(this.runs);
    this.scheduleBeat();
  };

  private scheduleBeat(): void {
    if (this.isEventDriven || this.runs.size === 0 || this.cancelBeat !== undefined) return;
    const elapsed = this.clock.now() - this.origin;
    this.beats++;
    if (this.periodMs > 0 && elapsed - this.beats * this.periodMs > JITTER_MS) {
      this.beats = Math.ceil(elapsed / this.periodMs);
    }
    this.cancelBeat = this.clock.schedule(this.beat, this.beats * this.periodMs - elapsed);
  }
}
