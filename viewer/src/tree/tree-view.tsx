import { useMemo } from "preact/hooks";
import type { Box } from "../../../src/observe/render/layout.ts";
import { formatThrown, SIDES } from "../model/words.ts";
import type { Page } from "../page.ts";
import { When } from "../panels/when.tsx";
import { Canvas } from "./canvas.tsx";
import { navigate } from "./navigation.ts";
import { NodeCard } from "./node-card.tsx";
import type { Looks } from "./silhouette.tsx";

/** A tree with what its nodes did. */
function RunView({ session, scene }: Page) {
  const { run, twin } = scene;
  const { problems, held, trouble } = run.state;
  const standIns = useMemo(() => new Set(run.state.standIns), [run.state.standIns]);
  const severities = useMemo(
    () => new Map(problems?.toReversed().flatMap(({ uids, severity }) => uids.map((uid) => [uid, severity] as const))),
    [problems],
  );
  const looks = useMemo(
    (): Looks => ({
      edge(uid) {
        const outcome = run.outcomeOf(uid);
        return outcome?.mark === "running" ? "running" : outcome?.isFresh ? "ticked" : "idle";
      },
      mark(uid) {
        const outcome = run.outcomeOf(uid);
        return run.faultOf(uid) ? "failure" : outcome?.isFresh ? outcome.mark : undefined;
      },
    }),
    [run.history, run.cursor, run.place],
  );
  /** A class for a node that stands out, and the words on its edge. */
  function labelOf(uid: number): [look: string, tag: string] | [] {
    if (uid === scene.partingUid) return ["parting", "first difference"];
    if (run.faultOf(uid)) return ["threw", "threw"];
    if (twin && scene.twinOf(uid) === undefined) return ["unmatched", scene.side === 0 ? "removed" : "added"];
    return standIns.has(uid) ? ["stand-in", "stand-in"] : [];
  }
  function card(box: Box) {
    const { uid } = box.node;
    const outcome = run.outcomeOf(uid);
    const fault = run.faultOf(uid);
    const [look, tag] = labelOf(uid);
    return (
      <NodeCard
        key={uid}
        box={box}
        idPrefix={scene.idPrefix}
        mark={outcome?.mark}
        isFresh={outcome?.isFresh === true}
        why={fault ? formatThrown(fault.event) : (outcome?.event.halt?.message ?? outcome?.event.reason)}
        isSelected={uid === scene.selected}
        isMatch={scene.matches.has(uid)}
        hidden={scene.folded.has(uid) ? run.shape.descendantCount(uid) : 0}
        breaks={session.breaksAt(uid, "before") || session.breaksAt(uid, "after")}
        forced={session.breakpointAt(uid, "before")?.force}
        look={look}
        tag={tag}
        held={held?.uid === uid && !run.isInPast ? held.position : undefined}
        problem={fault || trouble?.uid === uid ? "error" : severities.get(uid)}
      />
    );
  }
  return (
    <Canvas
      scene={scene}
      looks={looks}
      label={twin ? SIDES[scene.side] : session.name || "Tree"}
      card={card}
      onKeyDown={(event) => navigate(scene, event)}
      onPick={(uid) => uid !== undefined && scene.select(uid)}
      onOpen={(uid) => scene.toggleFold(uid)}
    />
  );
}

function Side({ session, scene }: Page) {
  const { side, run } = scene;
  const { now } = run;
  const turn = () => session.turnTo(side);
  return (
    <section class={session.side === side ? "side chosen" : "side"} aria-label={`${SIDES[side]} run`} onFocusIn={turn}>
      <h2>
        <button type="button" aria-pressed={session.side === side} onClick={turn}>
          {SIDES[side]}
        </button>
        {now && !run.isInPast && run.place < session.lead.place && (
          <span class="quiet">
            ends at <When session={session} at={now} />
          </span>
        )}
      </h2>
      <div>
        <RunView session={session} scene={scene} />
      </div>
    </section>
  );
}

/** The tree, or the trees of two runs side by side. */
export function TreeView({ session, scene }: Page) {
  const { twin } = scene;
  // A page that has been told all is as good without its server.
  const isWhole = session.hasEnded || session.state.kind === "recording";
  return (
    <div class={isWhole ? "stage whole" : "stage"}>
      {twin ? (
        [scene, twin].map((each) => <Side key={each} session={session} scene={each} />)
      ) : (
        <RunView session={session} scene={scene} />
      )}
    </div>
  );
}
