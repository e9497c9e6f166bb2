import { systemClock } from "../../define/clock.ts";
import { WALL } from "./cues.ts";
import type { Reel } from "./reel.ts";

/** How far the time of day may be from what a reader would work out, and how often the machine's clock is checked. */
const MOST_DRIFT_MS = 5;
const CHECK_MS = 100;

/**
 * Notes the time of day whenever a reader could not work it out from the last note, which is the anchor. Between two
 * anchors it follows the machine's clock, and stands still with any other.
 */
export class WallClock {
  private readonly reel: Reel;
  private anchorWall = 0;
  private anchorTime = 0;
  private checkedWall = 0;
  private checkedAt = 0;
  private timeOffset = 0;
  /** Ticks that came with hardly any time of day between them. In a long row of those, that is read more seldom. */
  private quickTicks = 0;

  constructor(reel: Reel) {
    this.reel = reel;
  }

  /** A recording begins. Its setup has this anchor. */
  setAnchor(): void {
    const { reel } = this;
    const time = reel.tree.now();
    this.anchorWall = Date.now();
    this.anchorTime = this.checkedAt = time;
    this.checkedWall = 0;
    this.timeOffset = reel.tree.services.timeOffset;
  }

  /** Gives the recordings that go on the anchor that a new one is about to get. */
  noteAnchor(): void {
    const { reel } = this;
    reel.moveTo(reel.tick, reel.tree.now());
    reel.pushCue(WALL, 0, Date.now());
    reel.hand();
  }

  beginTick(): void {
    const { clock, timeOffset } = this.reel.tree.services;
    const isDue =
      clock === systemClock
        ? this.reel.time - this.checkedAt >= CHECK_MS
        : ++this.quickTicks < 64 || this.quickTicks % 16 === 0;
    if (isDue || timeOffset !== this.timeOffset) this.check();
  }

  check(): void {
    const { time, tree } = this.reel;
    const { clock, timeOffset } = tree.services;
    const expected = clock === systemClock ? this.anchorWall + time - this.anchorTime : this.anchorWall;
    const wall = Date.now();
    if (wall - this.checkedWall > 1) this.quickTicks = 0;
    this.checkedWall = wall;
    this.checkedAt = time;
    this.timeOffset = timeOffset;
    if (Math.abs(wall - expected) < MOST_DRIFT_MS) return;
    this.anchorWall = wall;
    this.anchorTime = time;
    this.reel.pushCue(WALL, 0, wall);
  }
}
