import type { Activation } from "../engine/activation.ts";
import { hasRestoredEnding, type Outcome, outcomeOf, setOutcome } from "../engine/ending.ts";
import { setMeter } from "../engine/intercept.ts";
import { haltTree, tickTree } from "../engine/lifecycle.ts";
import type { Driver } from "../engine/services.ts";
import { NOT_BEGUN, PAUSED, STILL, type TreeState } from "../engine/tree-state.ts";
import { statusOf } from "../engine/word.ts";
import { IDLE, RUNNING, STATUSES, type Status } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { Alarm } from "./alarm.ts";
import { keepContext } from "./async-context.ts";
import type { OverrunWatch } from "./overruns.ts";
import { joinErrors, windDown } from "./sweeper.ts";
import { WriteFollower } from "./write-follower.ts";

/** What a run needs of its loop. */
export interface Pacer {
  readonly periodMs: number;
  readonly isEventDriven: boolean;
  readonly watch: OverrunWatch;
  /** Whether the loop is ticking its trees now. */
  readonly inRound: boolean;
  wake(run: Run, mayPace?: boolean): void;
  remove(): void;
}

/** One tree in a run loop, from its first tick to its result. */
export class Run implements Driver {
  readonly tree: TreeState;
  readonly result: Promise<Status>;
  isOn = true;
  isWoken = false;
  readonly inContext = keepContext();
  private readonly loop: Pacer;
  readonly signal: AbortSignal | undefined;
  private resolve!: (outcome: Promise<Status>) => void;
  private readonly alarm: Alarm;
  private readonly writes: WriteFollower | undefined;
  /** How the run had ended before the snapshot that the tree came from. */
  private readonly earlier: Outcome | undefined;
  private isTicking = false;
  /** Tells of ticks by others, after which going on might start the tree over. */
  private ticksSeen: number;
  /** An observer halted the tree after this tick had its outcome. */
  private wasHalted = false;

  constructor(loop: Pacer, tree: TreeState, signal: AbortSignal | undefined) {
    this.loop = loop;
    this.tree = tree;
    this.signal = signal;
    this.ticksSeen = tree.ticks;
    this.earlier = hasRestoredEnding(tree) ? outcomeOf(tree) : undefined;
    if (this.earlier === undefined) tree.ending = RUNNING;
    this.alarm = new Alarm(tree, () => this.wake());
    this.writes = loop.isEventDriven ? new WriteFollower(tree) : undefined;
    this.result = new Promise((resolve) => {
      this.resolve = resolve;
    });
    tree.services.driver = this;
    signal?.addEventListener("abort", this.abort);
  }

  readonly abort = (): void => {
    try {
      haltTree(this.tree);
    } catch (error) {
      this.tree.report({ kind: "node", error, message: messageOf(error) });
    }
  };

  takeWake(): boolean {
    const { isWoken } = this;
    this.isWoken = false;
    return isWoken;
  }

  tick(clockTime: number | undefined): void {
    const { tree, loop, writes } = this;
    this.isWoken = false;
    if (this.earlier !== undefined) this.finish(this.earlier);
    if (this.isOn === false) return;
    loop.watch.enter(tree, false);
    if ((tree.mode & (PAUSED | STILL)) !== 0) return;
    this.alarm.beforeTick();
    if (writes !== undefined) writes.beforeTick();
    this.isTicking = true;
    try {
      if (this.ticksSeen < tree.ticks) this.refuseToStartOver();
      this.ticksSeen = tree.ticks + 1;
      const status = tickTree(tree, clockTime);
      if (status !== RUNNING || this.wasHalted === true) this.finish(STATUSES[status === RUNNING ? IDLE : status]);
    } catch (error) {
      this.finish({ error });
    }
    this.isTicking = false;
    if (!this.isOn) return;
    this.alarm.set();
    if (writes === undefined) return;
    if (writes.earnedAnother()) loop.wake(this);
    else if (tree.services.clock.pace !== undefined && this.alarm.needsPolling) loop.wake(this, true);
  }

  readonly tickNow = (): void => this.tick(undefined);

  private refuseToStartOver(): void {
    if (statusOf(this.tree, this.tree.root) === RUNNING) return;
    throw new Error("tick() brought the tree to its end while it was being run. Use one or the other.");
  }

  wake(mayPace?: boolean): void {
    this.writes?.noteWake();
    this.loop.wake(this, mayPace);
  }

  tickAgain(): void {
    if (this.loop.isEventDriven) this.wake(true);
  }

  wakeAt(time: number, action?: Activation): void {
    this.alarm.request(time, action);
    if (!this.isTicking) this.alarm.set();
  }

  interrupting(interrupt: () => boolean, isHalt: boolean): void {
    const { watch, inRound } = this.loop;
    if (!inRound) watch.begin();
    watch.enter(this.tree, true);
    let hasStopped = true;
    try {
      hasStopped = this.inContext(interrupt);
    } catch (error) {
      if (!isHalt) this.finish({ error });
      throw error;
    } finally {
      if (!inRound) watch.end("halt");
      this.wasHalted ||= hasStopped;
      if (hasStopped && !this.isTicking) this.finish("IDLE");
    }
  }

  held(ms: number): void {
    this.loop.watch.excuse(ms);
    this.alarm.cancel();
  }

  private finish(outcome: Outcome): void {
    const { tree, signal } = this;
    if (!this.isOn) return;
    this.isOn = false;
    tree.services.driver = undefined;
    setMeter(tree, undefined);
    signal?.removeEventListener("abort", this.abort);
    this.alarm.cancel();
    this.loop.remove();
    const ending =
      this.earlier ?? (typeof outcome === "string" && signal?.aborted ? { error: signal.reason } : outcome);
    // An observer of the last tick may have reset the tree.
    if (tree.ending !== NOT_BEGUN) setOutcome(tree, ending);
    const end = (errors: unknown[]): Status => {
      if (typeof ending === "string" && errors.length === 0) return ending;
      throw joinErrors(tree, typeof ending === "string" ? errors : [ending.error, ...errors]);
    };
    this.resolve(this.inContext(() => windDown(tree, this.loop.periodMs, this.alarm)).then(end));
  }
}
