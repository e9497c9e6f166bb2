import { Probe } from "../engine/probe.ts";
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
  private letGo: ((passedMs: number) => void) | undefined;
  private isBarred = false;

  constructor(tree: Tree) {
    this.tree = tree;
    this.stopCounting = tree.observe(() => {}, { onTick: () => this.afterTick() });
  }

  get isOn(): boolean {
    return this.letGo !== undefined;
  }

  begin(): void {
    this.tickedAt = undefined;
    this.stand(true, 0);
  }

  /** Lets the next tick through, with as much time gone by as is usual between this tree's ticks. */
  allowTick(): void {
    if (this.tree.paused) throw new Error("The program has paused this tree.");
    if (this.isBarred) this.stand(false, this.gaps.toSorted((a, b) => a - b)[this.gaps.length >> 1] ?? USUAL_PERIOD_MS);
  }

  end(): void {
    this.letGo?.(0);
    this.letGo = undefined;
    this.isBarred = false;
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
    if (this.isOn) this.begin();
  }

  private stand(isBarred: boolean, passedMs: number): void {
    this.letGo?.(passedMs);
    this.letGo = new Probe(this.tree).standStill(isBarred);
    this.isBarred = isBarred;
  }
}
