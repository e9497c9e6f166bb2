import type { Moment } from "../model/moments.ts";
import type { Session } from "../model/session.ts";
import { formatDate, formatMoment, formatOwnMoment } from "../model/words.ts";

/** A moment as the user has chosen to see it. Its tooltip has the tick, the date and the zone. */
export function When({ session, at }: { session: Session; at: Moment }) {
  const { moments } = session.history;
  const title = moments.knowsTimeOfDay ? `${formatOwnMoment(at)} · ${formatDate(moments.wallAt(at))}` : undefined;
  return <time title={title}>{formatMoment(session, at)}</time>;
}
