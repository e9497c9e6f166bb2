import type { Probe } from "../../engine/probe.ts";

/** A dump goes on for so long, and while the tree winds down or the program stops up to the longer time. */
export const TAIL_MS = 5000;
export const LONGEST_TAIL_MS = 60_000;

/** Decides how long a flight recorder's dump goes on after its trigger. */
export class Tail {
  /** The dump's. */
  readonly id: number;
  private readonly probe: Probe;
  private readonly end: () => void;
  private bytesLeft: number;
  /** In the tree's time. */
  private since = 0;
  private leastMs = 0;
  private timer: NodeJS.Timeout | undefined;

  /** It calls `end` when the dump has gone on long enough, or has taken `mostBytes`. */
  constructor(id: number, probe: Probe, mostBytes: number, end: () => void) {
    this.id = id;
    this.probe = probe;
    this.bytesLeft = mostBytes;
    this.end = end;
  }

  /** A trigger that asks for no more time than an earlier one changes nothing. */
  extend(time: number, leastMs: number): void {
    if (leastMs <= this.leastMs) return;
    this.cancel();
    this.since = time;
    this.leastMs = leastMs;
    this.wait(leastMs, 0);
  }

  count(bytes: number): void {
    this.bytesLeft -= bytes;
    if (this.bytesLeft < 0) this.end();
  }

  /** The tree is at rest. */
  rest(time: number): void {
    if (time - this.since >= this.leastMs && this.isOver(time - this.since)) this.end();
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  /** For a tree that is no longer ticked. */
  private wait(ms: number, waitedMs: number): void {
    const review = () => (this.isOver(waitedMs + ms) ? this.end() : this.wait(TAIL_MS, waitedMs + ms));
    this.timer = setTimeout(review, ms).unref();
  }

  private isOver(ageMs: number): boolean {
    return ageMs >= LONGEST_TAIL_MS || !this.probe.isWindingDown;
  }
}
