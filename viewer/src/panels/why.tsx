import type { ComponentChildren } from "preact";
import { Icon, type Sign } from "../chrome/icon.tsx";
import type { Mark, Outcome } from "../model/history.ts";
import { countBelow } from "../model/moments.ts";
import type { Run } from "../model/run.ts";
import { formatDuration, formatThrown, VERBS } from "../model/words.ts";
import type { Page } from "../page.ts";
import { NodeLink } from "./node-link.tsx";
import { When } from "./when.tsx";

/** The index of the node's last outcome before the run that `outcome` ends. What is older belongs to an earlier round. */
function roundStart({ history }: Run, { event, index }: Outcome): number {
  const indices = history.tracks[event.uid]?.indices ?? [];
  return indices[countBelow(indices, index) - 1] ?? -1;
}

/** The deepest node whose failure, in the same tick and round, this one only passes on. */
function culpritOf(run: Run, outcome: Outcome): number | undefined {
  for (let culprit = outcome; ; ) {
    const { event, index } = culprit;
    const last = run.shape
      .childrenOf(event.uid)
      .flatMap((child) => run.history.outcomeAt(child, index) ?? [])
      .filter(({ mark }) => mark !== "halted")
      .reduce<Outcome | undefined>((best, each) => (best && best.index > each.index ? best : each), undefined);
    if (last?.mark !== "failure" || last.event.tick !== event.tick || last.index < roundStart(run, culprit)) {
      return event.uid;
    }
    culprit = last;
  }
}

interface LineProps extends Page {
  readonly mark: Mark;
  readonly sign?: Sign;
  /** Of the event that it tells of. */
  readonly index: number;
  readonly cause?: number;
  readonly isEarlier?: boolean;
  readonly children: ComponentChildren;
}

function Line({ mark, sign = mark, index, cause, isEarlier, children, ...page }: LineProps) {
  const { session, scene } = page;
  const { run } = scene;
  return (
    <div class={isEarlier ? "why earlier" : "why"} data-mark={mark}>
      <Icon sign={sign} />
      <p>
        {isEarlier && "Last "}
        {children}
        <span class="leads">
          {cause !== undefined && (
            <span>
              Cause: <NodeLink {...page} uid={cause} />
            </span>
          )}
          {index + 1 !== run.cursor && index >= run.history.start && (
            <button type="button" class="link" onClick={() => session.seek(index + 1, run)}>
              Go to that moment
            </button>
          )}
        </span>
      </p>
    </div>
  );
}

function OutcomeLine({ outcome, isEarlier, ...page }: Page & { outcome: Outcome; isEarlier?: boolean }) {
  const { session, scene } = page;
  const { run } = scene;
  const { event, mark, index } = outcome;
  const cause = mark === "failure" ? culpritOf(run, outcome) : event.halt?.uid;
  const when = <When session={session} at={event} />;
  const lasted = formatDuration(Math.max((run.now?.time ?? 0) - event.time, 0));
  const isOver = session.hasEnded && !run.isInPast && run.state.kind !== "recording";
  const [before, after] =
    mark === "running"
      ? ["running since ", isOver ? ", until the program ended" : `, for ${lasted}`]
      : event.halt
        ? [`halted: ${event.halt.message} at `, ""]
        : [`${VERBS[mark]} at `, event.reason === undefined ? "" : `: ${event.reason}`];
  return (
    <Line {...page} mark={mark} index={index} cause={cause === event.uid ? undefined : cause} isEarlier={isEarlier}>
      {before}
      {when}
      {after}
    </Line>
  );
}

/** What a node last did and why; its last error; and, if it has gone on since, its last failure or halt. */
export function Why({ uid, ...page }: Page & { uid: number }) {
  const { run } = page.scene;
  const outcome = run.outcomeOf(uid);
  const fault = run.history.faultAt(run.cursor, uid);
  if (outcome === undefined && fault === undefined) return <p class="why quiet">It has not been ticked yet.</p>;
  const setback = run.history.setbackAt(uid, run.cursor);
  const stands = run.faultOf(uid) !== undefined;
  const thrown = fault && (
    <Line {...page} mark="failure" sign="warning" index={fault.index} isEarlier={!stands}>
      threw at <When session={page.session} at={fault.event} />: {formatThrown(fault.event)}
    </Line>
  );
  return (
    <>
      {stands && thrown}
      {outcome && <OutcomeLine {...page} outcome={outcome} isEarlier={stands && outcome.index < (fault?.index ?? 0)} />}
      {setback && setback.index !== outcome?.index && <OutcomeLine {...page} outcome={setback} isEarlier />}
      {!stands && thrown}
    </>
  );
}
