import { Icon } from "../chrome/icon.tsx";
import { countBelow, type Outcome } from "../model/history.ts";
import type { Session } from "../model/session.ts";
import { formatDuration, formatMoment, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeLink } from "./node-link.tsx";

/** The deepest node whose failure, in the same tick, this one only passes on. */
function culpritOf({ shape, history }: Session, { event, index }: Outcome): number | undefined {
  let culprit: Outcome | undefined;
  for (;;) {
    const last = shape
      .childrenOf((culprit?.event ?? event).uid)
      .flatMap((child) => history.outcomeAt(child, culprit?.index ?? index) ?? [])
      .filter(({ mark }) => mark !== "halted")
      .reduce<Outcome | undefined>((best, each) => (best && best.index > each.index ? best : each), undefined);
    if (last?.mark !== "failure" || last.event.tick !== event.tick) return culprit?.event.uid;
    culprit = last;
  }
}

function sentence({ event, mark }: Outcome, nowMs: number): string {
  const moment = formatMoment(event);
  if (mark === "running") return `running since ${moment}, for ${formatDuration(Math.max(nowMs - event.time, 0))}`;
  if (event.halt !== undefined) return `halted: ${event.halt.message} at ${moment}`;
  return `${VERBS[mark]} at ${moment}${event.reason === undefined ? "" : `: ${event.reason}`}`;
}

function Line({ outcome, isEarlier, ...page }: Page & { outcome: Outcome; isEarlier?: boolean }) {
  const { session } = page;
  const { event, mark, index } = outcome;
  const cause = mark === "failure" ? culpritOf(session, outcome) : event.halt?.uid;
  return (
    <div class={isEarlier ? "why earlier" : "why"} data-mark={mark}>
      <Icon sign={mark} />
      <p>
        {isEarlier && "Last "}
        {sentence(outcome, session.history.momentAt(session.cursor)?.time ?? 0)}
        <span class="leads">
          {cause !== undefined && cause !== event.uid && (
            <span>
              Cause: <NodeLink {...page} uid={cause} />
            </span>
          )}
          {(isEarlier || !outcome.isFresh) && index >= session.history.start && (
            <button type="button" class="link" onClick={() => session.seek(session.history.stepFrom(index, 1))}>
              Go to that moment
            </button>
          )}
        </span>
      </p>
    </div>
  );
}

/** What a node last did and why; and, if it has gone on since, its last failure or halt. */
export function Why({ uid, ...page }: Page & { uid: number }) {
  const { history, cursor } = page.session;
  const outcome = page.session.outcomeOf(uid);
  const track = history.tracks[uid];
  if (outcome === undefined || track === undefined) return <p class="why quiet">Not ticked so far.</p>;
  const last = countBelow(track.indices, cursor) - 1;
  const setback = Math.max(track.marks.lastIndexOf("failure", last), track.marks.lastIndexOf("halted", last));
  const earlier = setback >= 0 && setback < last ? history.outcomeAt(uid, track.indices[setback] + 1) : undefined;
  return (
    <>
      <Line {...page} outcome={outcome} />
      {earlier && <Line {...page} outcome={earlier} isEarlier />}
    </>
  );
}
