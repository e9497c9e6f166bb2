import type { Clock } from "../define/clock.ts";
import { setMeter } from "../engine/intercept.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Meter, TreeState } from "../engine/tree-state.ts";

/** Timing a node costs about 0.1 µs. A loop spends up to 2% of its period on that unprovoked. */
const NODES_TIMED_PER_MS = 200;
/** A larger loop times its nodes for this many rounds after an overrun. */
const ROUNDS_ON_ALERT = 100;
const QUIET_MS = 5000;

/** Times the rounds of a run loop, and reports those that overrun its period, with the node that took the time. */
export class OverrunWatch implements Meter {
  /** The nodes of all the loop's trees. */
  nodeCount = 0;
  private readonly clock: Clock;
  private readonly periodMs: number;
  private alertRounds = 0;
  private startedAt = 0;
  private lapAt = 0;
  private tree: TreeState | undefined;
  private slowest: { tree: TreeState; node: NodeRecord } | undefined;
  private slowestMs = 0;
  private readonly told = new WeakMap<object, { at: number; untold: number }>();

  constructor(clock: Clock, periodMs: number) {
    this.clock = clock;
    this.periodMs = periodMs;
  }

  private get applies(): boolean {
    return this.periodMs > 0 && this.periodMs < Infinity;
  }

  begin(): void {
    if (!this.applies) return;
    this.startedAt = this.lapAt = this.clock.now();
    this.slowest = undefined;
    this.slowestMs = 0;
  }

  /** Says whose nodes run next. */
  enter(tree: TreeState): void {
    if (!this.applies) return;
    this.tree = tree;
    const meter = this.alertRounds > 0 || this.nodeCount <= this.periodMs * NODES_TIMED_PER_MS ? this : undefined;
    if (tree.services.meter !== meter) setMeter(tree, meter);
  }

  lap(node: NodeRecord): void {
    if (this.tree === undefined) return;
    const now = this.clock.now();
    // Most laps are too short to be the cause of anything, and are not worth an allocation.
    if (now - this.lapAt > Math.max(this.slowestMs, this.periodMs / 10)) {
      this.slowestMs = now - this.lapAt;
      this.slowest = { tree: this.tree, node };
    }
    this.lapAt = now;
  }

  /** Leaves out of this round the time for which a debugger held it. */
  excuse(ms: number): void {
    this.startedAt += ms;
    this.lapAt += ms;
  }

  end(what: "tick" | "halt"): void {
    const { tree, slowest } = this;
    this.tree = undefined;
    if (tree === undefined) return;
    const now = this.clock.now();
    const tookMs = now - this.startedAt;
    this.alertRounds = tookMs > this.periodMs ? ROUNDS_ON_ALERT : this.alertRounds - 1;
    if (tookMs <= this.periodMs) return;

    const subject = slowest?.node ?? this;
    const last = this.told.get(subject);
    if (last !== undefined && now - last.at < QUIET_MS) {
      last.untold++;
      return;
    }
    this.told.set(subject, { at: now, untold: 0 });
    const culprit = slowest ? ` ${slowest.node.path} took ${this.slowestMs.toFixed(1)} ms of that.` : "";
    const repeats = last?.untold ? ` There were ${last.untold} more like it since the last report.` : "";
    const message = `A ${what} took ${tookMs.toFixed(1)} ms, but the period is ${this.periodMs} ms.${culprit}${repeats}`;
    (slowest?.tree ?? tree).report({ kind: "overrun", node: slowest?.node, tookMs, message });
  }
}
