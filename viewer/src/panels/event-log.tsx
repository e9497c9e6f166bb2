import type { TreeEvent } from "../../../src/observe/events.ts";
import { Icon } from "../chrome/icon.tsx";
import { MARKS } from "../model/history.ts";
import { formatMoment, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeLink } from "./node-link.tsx";
import { Value } from "./value.tsx";

const MOST_SHOWN = 80;
/** How far back to look for them, through ticks in which nothing happened. */
const MOST_SEARCHED = 20_000;

function Happening({ event, ...page }: Page & { event: TreeEvent }) {
  if (event.type === "write") {
    return (
      <span class="spacer">
        <b>{event.key}</b> = <Value value={event.value} />
      </span>
    );
  }
  if (event.type !== "transition") return <span class="spacer">Some events were lost here.</span>;
  const why = event.halt?.message ?? event.reason;
  return (
    <span class="spacer">
      <NodeLink {...page} uid={event.uid} /> {event.to === "RUNNING" ? "started" : VERBS[MARKS[event.to]]}
      {why !== undefined && `: ${why}`}
    </span>
  );
}

/** The events up to the cursor, latest first. Each leads to its own moment, even within a tick. */
export function EventLog(page: Page) {
  const { session } = page;
  const { history, cursor } = session;
  const shown: [number, TreeEvent][] = [];
  const first = Math.max(history.start, cursor - MOST_SEARCHED);
  for (let index = cursor - 1; index >= first && shown.length < MOST_SHOWN; index--) {
    const event = history.events.at(index);
    const next = shown.at(-1)?.[1];
    // A start says nothing when the node's result follows at once.
    const isInstant =
      event.type === "transition" &&
      event.to === "RUNNING" &&
      next?.type === "transition" &&
      next.uid === event.uid &&
      next.tick > 0 &&
      next.tick === event.tick;
    if (event.type !== "tick" && !isInstant) shown.push([index, event]);
  }
  return (
    <ul class="rows events" aria-label="Events">
      {shown.map(([index, event]) => (
        <li key={index} data-mark={event.type === "transition" ? MARKS[event.to] : undefined}>
          <Icon sign={event.type === "transition" ? MARKS[event.to] : event.type === "write" ? "edit" : "warning"} />
          <Happening {...page} event={event} />
          <button type="button" class="link quiet" title="Go to this moment" onClick={() => session.seek(index + 1)}>
            {formatMoment(event)}
          </button>
        </li>
      ))}
      {shown.length === 0 && <li class="quiet">Nothing has happened lately.</li>}
    </ul>
  );
}
