import { useMemo } from "preact/hooks";
import { Recording } from "../../../src/observe/recording.ts";
import { statisticsOf } from "../../../src/observe/statistics.ts";
import { Icon } from "../chrome/icon.tsx";
import { countBelow } from "../model/history.ts";
import { formatCount, formatDuration, formatMoment, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";

/** How one node has ended, and how long it ran, up to the cursor. */
export function Statistics({ session, uid }: Page & { uid: number }) {
  const { history, cursor } = session;
  const indices = history.tracks[uid]?.indices ?? [];
  const count = countBelow(indices, cursor);
  const { successes, failures, halts, skips, totalMs, longestMs } = useMemo(() => {
    const own = new Recording(history.events.outline);
    for (let at = 0; at < count; at++) own.append(history.events.at(indices[at]));
    return statisticsOf(own)[uid - 1];
  }, [history, uid, count]);
  const counts = [
    ["success", successes],
    ["failure", failures],
    ["halted", halts],
    ["skipped", skips],
  ] as const;
  const since = history.momentAt(history.start);
  return (
    <>
      <ul class="counts" aria-label="Statistics">
        {counts.map(([mark, times]) => (
          <li key={mark} data-mark={times > 0 ? mark : undefined}>
            <b>
              <Icon sign={mark} />
              {formatCount(times)}
            </b>{" "}
            {VERBS[mark]}
          </li>
        ))}
      </ul>
      <p class="quiet">
        {totalMs > 0 && `Ran for ${formatDuration(totalMs)} in all, ${formatDuration(longestMs)} at the longest. `}
        {since && `Counted from ${formatMoment(since)}.`}
      </p>
    </>
  );
}
