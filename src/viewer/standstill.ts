import { PAUSED } from "../engine/probe.ts";
import { USUAL_PERIOD_MS } from "../run/sweeper.ts";
import type { Tree } from "../run/tree.ts";

const GAPS_KEPT = 9;

/**
 * Keeps a tree still between ticks, whoever ticks it. Unlike `tree.pause()` it halts nothing: after that, each single
 * tick would start the running action over.
 */
export class Standstill {
  private readonly tree: Tree;
  private readonly stopCounting: () => void;
  /** The last few times between ticks. */
  private readonly gaps: number[] = [];
  private tickedAt: number | undefined;
  /** While the tree's time stands still: that time, and what its clock read when it stopped there. */
  private stop: { readonly time: number; readonly clockTime: number } | undefined;
  /** The tree is paused by this, and not by its program. */
  private isHolding = false;
  isOn = false;

  constructor(tree: Tree) {
    this.tree = tree;
    this.stopCounting = tree.observe(() => {}, { onTick: () => this.afterTick() });
  }

  begin(): void {
    this.isOn = true;
    this.tickedAt = undefined;
    // A tree that its program has paused is held after its next tick.
    if (this.tree.paused) return;
    this.stopTime(this.tree.now);
    this.tree.engine.mode |= PAUSED;
    this.isHolding = true;
  }

  /** Lets the next tick through, with as much time gone by as is usual between this tree's ticks. */
  allowTick(): void {
    if (this.tree.paused && !this.isHolding) throw new Error("The program has paused this tree.");
    if (!this.isHolding) return;
    const gap = this.gaps.toSorted((a, b) => a - b)[this.gaps.length >> 1] ?? USUAL_PERIOD_MS;
    this.letGo(gap);
    this.stopTime(this.tree.now);
  }

  end(): void {
    this.isOn = false;
    if (this.isHolding || !this.tree.paused) this.letGo(0);
    this.stop = undefined;
  }

  detach(): void {
    this.stopCounting();
    this.end();
  }

  private afterTick(): void {
    const { now } = this.tree;
    const gap = now - (this.tickedAt ?? now);
    this.tickedAt = now;
    if (gap > 0 && this.gaps.push(gap) > GAPS_KEPT) this.gaps.shift();
    // The program's own `resume()` or `reset()` may have let this tick through.
    this.isHolding = false;
    if (this.isOn) this.begin();
  }

  private stopTime(time: number): void {
    const { services } = this.tree.engine;
    services.frozenAt = time;
    this.stop = { time, clockTime: services.clock.now() };
  }

  /** To the tree, and to the trees that its actions run, only `passedMs` have gone by since its time stopped. */
  private letGo(passedMs: number): void {
    const { engine } = this.tree;
    const { services } = engine;
    this.isHolding = false;
    if (this.stop === undefined || services.frozenAt !== this.stop.time) return;
    services.heldMs += services.clock.now() - this.stop.clockTime - passedMs;
    engine.mode &= ~PAUSED;
    engine.setTime(this.stop.time + passedMs);
    engine.wake();
  }
}
