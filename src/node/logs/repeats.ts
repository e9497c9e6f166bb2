/** Trouble that has stayed away for so long is new when it comes back. */
const CALM_MS = 60_000;
const FIRST_PAUSE_MS = 5000;

/** Tells new trouble from more of the same, which is news only after pauses that double: 15 times in a whole day. */
export class Repeats {
  private readonly streaks = new Map<number, { lastAt: number; toldAt: number; pauseMs: number }>();

  isNews(key: number, time: number): boolean {
    const streak = this.streaks.get(key);
    if (streak === undefined || Math.abs(time - streak.lastAt) >= CALM_MS) {
      this.streaks.set(key, { lastAt: time, toldAt: time, pauseMs: FIRST_PAUSE_MS });
      return true;
    }
    streak.lastAt = time;
    if (time - streak.toldAt < streak.pauseMs) return false;
    streak.toldAt = time;
    streak.pauseMs *= 2;
    return true;
  }
}
