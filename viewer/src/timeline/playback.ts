import { useEffect, useState } from "preact/hooks";
import type { Session } from "../model/session.ts";

/** A recording that is over in a moment is slowed to this much a step, but to no more than this in all. */
const SLOWED = { stepMs: 400, wholeMs: 20_000 };

/** Makes the function that gives the place that is due after playing for some milliseconds from the cursor. */
function pace({ lead }: Session): (playedMs: number) => number {
  const { history, place, now } = lead;
  const { steps, moments } = history;
  const tookMs = (history.momentAt(history.length)?.time ?? 0) - (history.momentAt(steps[0])?.time ?? 0);
  const leastMs = Math.min(steps.length * SLOWED.stepMs, SLOWED.wholeMs);
  const from = now?.time ?? 0;
  if (!history.hasTicks) return (playedMs) => from + playedMs * Math.min(Math.max(tookMs, 1) / leastMs, 1);
  // Ticks that came in a rush, as in a test, are spread evenly.
  if (tookMs < leastMs) return (playedMs) => place + Math.floor((playedMs * steps.length) / leastMs);
  return (playedMs) => moments.atTime(from + playedMs).tick;
}

/** Plays a recording from the cursor, or from its start, in the time that it took. Any other move stops it. */
export function usePlayback(session: Session): [isPlaying: boolean, setPlaying: (isPlaying: boolean) => void] {
  const [isPlaying, setPlaying] = useState(location.hash === "#play" && session.state.kind === "recording");
  useEffect(() => {
    if (!isPlaying) return;
    const { lead } = session;
    if (!lead.isInPast) session.seek(lead.history.steps[0], lead);
    const placeAfter = pace(session);
    const startedAt = performance.now();
    let last = lead.place;
    let frame = requestAnimationFrame(function advance() {
      if (lead.place !== last || !lead.isInPast) return setPlaying(false);
      session.seekPlace(placeAfter(performance.now() - startedAt));
      last = lead.place;
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [isPlaying]);
  return [isPlaying, setPlaying];
}
