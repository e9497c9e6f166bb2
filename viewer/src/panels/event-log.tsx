import { useMemo, useState } from "preact/hooks";
import { keyOf } from "../../../src/blackboard/scope.ts";
import type { ErrorEvent, TransitionEvent, TreeEvent } from "../../../src/observe/events.ts";
import { Button } from "../chrome/button.tsx";
import { Icon } from "../chrome/icon.tsx";
import { Digest } from "../model/digest.ts";
import { MARKS } from "../model/history.ts";
import { countBelow } from "../model/moments.ts";
import type { Shape } from "../model/shape.ts";
import { formatCount, formatThrown, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeLink } from "./node-link.tsx";
import { Value } from "./value.tsx";
import { When } from "./when.tsx";

const PAGE_ROWS = 50;

/** What follows the name of a node. */
function deedOf(event: TransitionEvent | ErrorEvent): string {
  if (event.type === "error") return `threw: ${formatThrown(event)}`;
  const why = event.halt?.message ?? event.reason;
  return `${event.to === "RUNNING" ? "started" : VERBS[MARKS[event.to]]}${why === undefined ? "" : `: ${why}`}`;
}

/** Makes the test of whether an event's row has every word of `filter`. */
function sieveFor(filter: string, shape: Shape): (event: TreeEvent) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean).map(keyOf);
  const names = shape.outline.nodes.map(({ name, id, scope }) => `${name} ${id} ${scope}`);
  return (event) => {
    const text =
      event.type === "write"
        ? `${event.scope} ${event.key} = ${JSON.stringify(event.value) ?? "unset"}`
        : "uid" in event
          ? `${names[event.uid - 1]} ${deedOf(event)} ${event.type === "error" ? "error" : ""}`
          : "lost";
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

function Happening({ event, ...page }: Page & { event: TreeEvent }) {
  if (event.type === "write") {
    return (
      <>
        <b title={event.scope || undefined}>{event.key}</b> = <Value value={event.value} />
        {event.by !== undefined && (
          <span class="quiet">
            {" by "}
            <NodeLink {...page} uid={event.by} />
          </span>
        )}
      </>
    );
  }
  if (!("uid" in event)) return <>Some events were lost here.</>;
  return (
    <>
      <NodeLink {...page} uid={event.uid} /> {deedOf(event)}
    </>
  );
}

function Row({ index, repeats = [], ...page }: Page & { index: number; repeats?: readonly number[] }) {
  const { session } = page;
  const event = session.history.at(index);
  const count = countBelow(repeats, session.cursor);
  const last = count > 0 ? session.history.at(repeats[count - 1]) : undefined;
  const mark = event.type === "transition" ? MARKS[event.to] : undefined;
  const link = (to: number) => (
    <button type="button" class="link quiet" onClick={() => session.seek(to + 1)}>
      <When session={session} at={session.history.at(to)} />
    </button>
  );
  return (
    <li data-mark={event.type === "error" ? "failure" : mark}>
      <Icon sign={mark ?? (event.type === "write" ? "edit" : "warning")} />
      <span class="spacer">
        <Happening {...page} event={event} />
        {last && (
          <small class="repeats quiet">
            {`${formatCount(count + 1)} times, last `}
            {last.type === "write" && <Value value={last.value} />} at {link(repeats[count - 1])}
          </small>
        )}
      </span>
      {link(index)}
    </li>
  );
}

/** The events up to the cursor, latest first. Each leads to its own moment, even within a tick. */
export function EventLog(page: Page) {
  const { history, cursor, shape, isInPast } = page.session;
  const [filter, setFilter] = useState("");
  const [folds, setFolds] = useState(true);
  /** The page that was turned to, and where the cursor then was. A move in time leads back to the first. */
  const [turned, turn] = useState<{ end: number; rows: number[]; cursor: number | undefined }>();
  const digest = useMemo(() => new Digest(history, folds), [history, folds]);
  const sifted = useMemo(
    () => ({ rows: [] as number[], count: 0, passes: filter.trim() === "" ? undefined : sieveFor(filter, shape) }),
    [digest, filter],
  );
  digest.catchUp();
  for (; sifted.passes && sifted.count < digest.rows.length; sifted.count++) {
    const index = digest.rows[sifted.count];
    if (sifted.passes(history.at(index))) sifted.rows.push(index);
  }
  const { rows } = sifted.passes ? sifted : digest;
  const total = countBelow(rows, cursor);
  const stand = isInPast ? cursor : undefined;
  const end = turned?.rows === rows && turned.cursor === stand ? turned.end : total;
  const start = Math.max(end - PAGE_ROWS, 0);
  const turnTo = (to: number) => turn(to < total ? { end: to, rows, cursor: stand } : undefined);
  return (
    <>
      <div class="row sieve">
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Button label="Fold repeats" pressed={folds} onClick={() => setFolds(!folds)} />
        <Button label="Later events" sign="up" bare disabled={end === total} onClick={() => turnTo(end + PAGE_ROWS)} />
        <Button label="Earlier events" sign="down" bare disabled={start === 0} onClick={() => turnTo(start)} />
      </div>
      <ul key={end === total ? -1 : end} class="rows events" aria-label="Events">
        {rows
          .slice(start, end)
          .reverse()
          .map((index) => (
            <Row key={index} {...page} index={index} repeats={digest.repeats.get(index)} />
          ))}
        {total === 0 && <li class="quiet">{sifted.passes ? "No event matches." : "Nothing has happened yet."}</li>}
      </ul>
    </>
  );
}
