import { useMemo } from "preact/hooks";
import type { Box } from "../../../src/observe/render/layout.ts";
import type { Page } from "../page.ts";
import { Canvas } from "./canvas.tsx";
import { navigate } from "./navigation.ts";
import { NodeCard } from "./node-card.tsx";
import type { Looks } from "./silhouette.tsx";

/** The tree with what its nodes did. */
export function TreeView({ session, scene }: Page) {
  const { problems, held, trouble } = session.state;
  const standIns = useMemo(() => new Set(session.state.standIns), [session.state.standIns]);
  const severities = useMemo(
    () => new Map(problems?.toReversed().flatMap(({ uids, severity }) => uids.map((uid) => [uid, severity] as const))),
    [problems],
  );
  const looks = useMemo(
    (): Looks => ({
      edge(uid) {
        const outcome = session.outcomeOf(uid);
        return outcome?.mark === "running" ? "running" : outcome?.isFresh ? "ticked" : "idle";
      },
      mark(uid) {
        const outcome = session.outcomeOf(uid);
        return outcome?.isFresh ? outcome.mark : undefined;
      },
    }),
    [session.history, session.cursor],
  );
  function card(box: Box) {
    const { uid } = box.node;
    const outcome = session.outcomeOf(uid);
    return (
      <NodeCard
        key={uid}
        box={box}
        mark={outcome?.mark}
        isFresh={outcome?.isFresh === true}
        why={outcome?.event.halt?.message ?? outcome?.event.reason}
        isSelected={uid === scene.selected}
        isMatch={scene.matches.has(uid)}
        hidden={scene.folded.has(uid) ? session.shape.descendantCount(uid) : 0}
        breaks={session.breaksAt(uid, "before") || session.breaksAt(uid, "after")}
        forced={session.breakpointAt(uid, "before")?.force}
        look={standIns.has(uid) ? "stand-in" : undefined}
        tag={standIns.has(uid) ? "stand-in" : undefined}
        held={held?.uid === uid && !session.isInPast ? held.position : undefined}
        problem={trouble?.uid === uid ? "error" : severities.get(uid)}
      />
    );
  }
  return (
    <Canvas
      scene={scene}
      looks={looks}
      label={session.name || "Tree"}
      card={card}
      onKeyDown={(event) => navigate(scene, event)}
      onPick={(uid) => uid !== undefined && scene.select(uid)}
      onOpen={(uid) => scene.toggleFold(uid)}
    />
  );
}
