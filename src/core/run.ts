import { messageOf } from "./errors.ts";
import { setMeter } from "./intercept.ts";
import { haltTree, tickTree } from "./lifecycle.ts";
import type { OverrunWatch } from "./overruns.ts";
import { RUNNING, STATUSES, type Status } from "./status.ts";
import { type Driver, PAUSED, type TreeState } from "./tree-state.ts";
import { settled } from "./wind-down.ts";

/** What a run needs of its loop. */
export interface Pacer {
  readonly isEventDriven: boolean;
  readonly watch: OverrunWatch;
  /** Whether the loop is ticking its trees now. */
  readonly inRound: boolean;
  wake(run: Run): void;
  remove(run: Run): void;
}

/** So that a deadline which rounding has put a hair ahead still moves a virtual clock on. */
const SHORTEST_WAIT_MS = 0.001;

/** One tree in a run loop, from its first tick to its result. */
export class Run implements Driver {
  readonly tree: TreeState;
  readonly result: Promise<Status>;
  private readonly loop: Pacer;
  private readonly signal: AbortSignal | undefined;
  private resolve!: (outcome: Promise<Status>) => void;
  /** The earliest time that a node asked for in this tick. */
  private deadline = Infinity;
  private timer: { readonly deadline: number; readonly cancel: () => void } | undefined;
  /** The entries' versions before this tick, and the slots that this chain of ticks has written. */
  private readonly versions: number[] = [];
  private readonly written = new Set<number>();
  /** Something other than the last tick's writes has asked for the next, which so begins a new chain. */
  private wasWoken = false;

  constructor(loop: Pacer, tree: TreeState, signal: AbortSignal | undefined) {
    this.loop = loop;
    this.tree = tree;
    this.signal = signal;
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

  tick(): void {
    const { tree, loop } = this;
    if ((tree.mode & PAUSED) !== 0) return;
    this.deadline = Infinity;
    loop.watch.enter(tree);
    if (loop.isEventDriven) this.noteVersions();
    try {
      const status = tickTree(tree);
      if (status !== RUNNING) this.finish(() => STATUSES[status]);
    } catch (error) {
      this.finish(() => Promise.reject(error), true);
    }
    if (tree.services.driver !== this) return;
    this.setTimer();
    if (loop.isEventDriven) this.followWrites();
  }

  wake(): void {
    this.wasWoken = true;
    this.loop.wake(this);
  }

  tickAgain(): void {
    if (this.loop.isEventDriven) this.wake();
  }

  wakeAt(time: number): void {
    if (time < this.deadline) this.deadline = time;
  }

  interrupting(interrupt: () => void, ends: boolean): void {
    const { watch, inRound } = this.loop;
    if (!inRound) watch.begin();
    watch.enter(this.tree);
    try {
      interrupt();
    } catch (error) {
      this.finish(() => (ends ? "IDLE" : Promise.reject(error)));
      throw error;
    } finally {
      if (!inRound) watch.end("halt");
      if (ends) this.finish(() => "IDLE");
    }
  }

  held(ms: number): void {
    this.loop.watch.excuse(ms);
    this.timer?.cancel();
    this.timer = undefined;
  }

  private setTimer(): void {
    const { tree, deadline } = this;
    if (deadline === (this.timer?.deadline ?? Infinity)) return;
    this.timer?.cancel();
    this.timer = undefined;
    if (deadline === Infinity) return;
    const fire = (): void => {
      this.timer = undefined;
      this.wake();
    };
    const delayMs = Math.max(deadline - tree.now(), SHORTEST_WAIT_MS);
    this.timer = { deadline, cancel: tree.services.clock.schedule(fire, delayMs) };
  }

  private noteVersions(): void {
    const { versions } = this.tree;
    for (let slot = 0; slot < versions.length; slot++) this.versions[slot] = versions[slot];
    if (this.wasWoken && this.written.size > 0) this.written.clear();
    this.wasWoken = false;
  }

  /**
   * A node that was ticked before a write may be waiting for it, so a write earns another tick.
   * Each entry earns only one in a chain, or a heartbeat would keep the tree awake for ever.
   */
  private followWrites(): void {
    const { versions } = this.tree;
    const before = this.written.size;
    for (let slot = 0; slot < versions.length; slot++) {
      if (versions[slot] !== (this.versions[slot] ?? 0)) this.written.add(slot);
    }
    if (this.written.size > before) this.loop.wake(this);
  }

  private finish(outcome: () => Status | Promise<never>, isError = false): void {
    const { tree, signal } = this;
    if (tree.services.driver !== this) return;
    tree.services.driver = undefined;
    setMeter(tree, undefined);
    signal?.removeEventListener("abort", this.abort);
    this.timer?.cancel();
    this.loop.remove(this);
    const aborted = signal?.aborted === true && !isError;
    this.resolve(settled(tree).then(aborted ? () => Promise.reject(signal.reason) : outcome));
  }
}
