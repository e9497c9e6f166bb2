import type { PoseStamped } from "../../ros/frames.ts";
import { distance } from "../geometry.ts";
import type { Path } from "../poses.ts";

/** Measures how much of a path is left. */
export class Progress {
  private readonly window: number;
  private poses: Path["poses"] = [];
  /** For each pose, the length of the path from there on. */
  private left: number[] = [];
  private index = 0;

  /** A finite `window` looks for the robot only so many metres ahead of its last place, since a path may cross itself. */
  constructor(window: number) {
    this.window = window;
  }

  remaining({ poses }: Path, robot: PoseStamped): number {
    if (poses !== this.poses) this.measure(poses);
    const { left, window } = this;
    const start = window === Infinity ? 0 : this.index;
    let least = Infinity;
    // One pose past the window, so that a path of long steps is followed too.
    for (let index = start; index < poses.length && !(left[start] - left[index - 1] > window); index++) {
      const gap = distance(poses[index], robot);
      if (gap >= least) continue;
      least = gap;
      this.index = index;
    }
    return left[this.index] ?? 0;
  }

  private measure(poses: Path["poses"]): void {
    this.poses = poses;
    this.index = 0;
    this.left = poses.map(() => 0);
    for (let index = poses.length - 2; index >= 0; index--) {
      this.left[index] = this.left[index + 1] + distance(poses[index], poses[index + 1]);
    }
  }
}
