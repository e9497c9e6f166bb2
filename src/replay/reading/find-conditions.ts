import type { Blueprint } from "../../compile/blueprint.ts";
import type { TransitionEvent } from "../../observe/events.ts";
import type { Outline, OutlineNode } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";

/** The types of leaf that were seen to answer with no start, to start, and to go on beyond the call that started them. */
function conductOf(recording: Recording, { nodes }: Outline): Record<"answer" | "start" | "last", Set<string>> {
  const seen = { answer: new Set<string>(), start: new Set<string>(), last: new Set<string>() };
  let started: TransitionEvent | undefined;
  for (const event of recording) {
    if (event.type === "write") continue;
    const endsAtOnce = event.type === "transition" && event.uid === started?.uid && event.to !== "IDLE";
    if (started !== undefined && !endsAtOnce) seen.last.add(nodes[started.uid - 1].id);
    started = event.type === "transition" && event.to === "RUNNING" ? event : undefined;
    if (event.type !== "transition" || event.from !== "IDLE" || event.uid > nodes.length) continue;
    const { id, attributes } = nodes[event.uid - 1];
    // An action that is refused, or that a script answers for, has no start either.
    const isOwn =
      event.to === "FAILURE"
        ? !event.reason
        : event.to === "SUCCESS" && !attributes.some(([name]) => name === "_successIf");
    if (started !== undefined) seen.start.add(id);
    else if (isOwn) seen.answer.add(id);
  }
  return seen;
}

function hasTicks(recording: Recording): boolean {
  for (const { type } of recording) if (type === "tick") return true;
  return false;
}

/**
 * The uids of the leaves that are conditions, whatever the outline says. The `silent` ones ran as sync actions, as the
 * stand-ins of `--mock` do, but `tree` knows better. The others never started, in a log that does not name their kind.
 */
export function findConditions(
  recording: Recording,
  outline: Outline,
  tree: Blueprint<never> | undefined,
): Record<"conditions" | "silent", Set<number>> {
  const { source } = recording;
  const { nodes } = outline;
  const known = new Set(tree?.nodes.flatMap(({ id, kind }) => (kind === "condition" ? id : [])));
  const leaves = nodes.filter(({ uid }) => nodes[uid]?.parent !== uid);
  const uidsOf = (isPicked: (leaf: OutlineNode) => boolean) => leaves.filter(isPicked).map(({ uid }) => uid);
  let silent: number[] = [];
  let others: number[] = [];
  if (source !== undefined) {
    for (const { id, kind } of source.types) if (kind !== "syncAction") known.delete(id);
    silent = uidsOf(({ id, uid }) => known.has(id) && source.nodes[uid - 1].type !== undefined);
  } else if (hasTicks(recording)) {
    const { answer, start, last } = conductOf(recording, outline);
    silent = uidsOf(({ id }) => known.has(id) && start.has(id) && !last.has(id));
    if (outline !== recording.outline) others = uidsOf(({ id }) => answer.has(id) && !start.has(id));
  }
  return { conditions: new Set([...silent, ...others]), silent: new Set(silent) };
}
