import { useEffect, useState } from "preact/hooks";
import type { Session } from "../model/session.ts";

/** A recording that is over in a moment is slowed to this much a step, but to no more than this in all. */
const SLOWED = { stepMs: 400, wholeMs: 20_000 };

/** Plays a recording from the cursor, or from its start, in about the time that it took. Any other move stops it. */
export function usePlayback(session: Session): [isPlaying: boolean, setPlaying: (isPlaying: boolean) => void] {
  const [isPlaying, setPlaying] = useState(location.hash === "#play" && session.state.kind === "recording");
  useEffect(() => {
    if (!isPlaying) return;
    const { history } = session;
    const { steps } = history;
    const tookMs = history.momentAt(history.length)?.time ?? 0;
    const stepMs = Math.max(tookMs, Math.min(steps.length * SLOWED.stepMs, SLOWED.wholeMs)) / steps.length;
    if (!session.isInPast) session.seek(steps[0]);
    const from = session.cursor;
    const startedAt = performance.now();
    let last = from;
    let frame = requestAnimationFrame(function advance() {
      if (session.cursor !== last || !session.isInPast) return setPlaying(false);
      const count = Math.floor((performance.now() - startedAt) / stepMs);
      if (count > 0) session.seek(history.stepFrom(from, count));
      last = session.cursor;
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying]);
  return [isPlaying, setPlaying];
}
