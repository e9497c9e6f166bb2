import { useMemo } from "preact/hooks";
import { Icon } from "../chrome/icon.tsx";
import type { Mark } from "../model/history.ts";
import { countBelow } from "../model/moments.ts";
import { Tally } from "../model/tally.ts";
import { formatCount, formatDuration, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { When } from "./when.tsx";

/** How one node has ended, and how long it ran, up to the cursor. */
export function Statistics({ session, uid }: Page & { uid: number }) {
  const { history, cursor } = session;
  const tally = useMemo(() => new Tally(history, uid), [history, uid]);
  const { totalMs, longestMs, ...sum } = tally.after(countBelow(history.tracks[uid]?.indices ?? [], cursor));
  const counts = Object.entries(sum) as [Mark, number][];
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
        {totalMs > 0 &&
          `It ran for ${formatDuration(totalMs)} in total. Its longest run took ${formatDuration(longestMs)}. `}
        {since && (
          <>
            Counted from <When session={session} at={since} />.
          </>
        )}
      </p>
    </>
  );
}
