import type { Status, Tree } from "../index.ts";
import { outlineOf, type TransitionEvent, watchEvents } from "../observe/index.ts";
import type { WorkflowTreeState } from "./messages.ts";

/** FNV-1a. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** Follows a tree, and gives the function that tells how it stands. */
export function followState(tree: Tree): (status: Status, knownTree: unknown) => WorkflowTreeState {
  const { blueprint } = tree;
  const began = Date.now();
  const outcomes = new Map<number, TransitionEvent>();
  let known: Required<WorkflowTreeState["tree"]> | undefined;
  watchEvents(
    tree,
    (event) => {
      if (event.type !== "transition" || (event.to === "IDLE" && event.from !== "RUNNING")) return;
      outcomes.delete(event.uid);
      outcomes.set(event.uid, { ...event, time: began + event.time });
    },
    { transitionsOnly: true, fineTimes: false },
  );

  return (status, knownTree) => {
    if (known === undefined) {
      const outline = outlineOf(blueprint);
      known = { id: blueprint.id, hash: hashOf(JSON.stringify(outline)), outline };
    }
    const failure = tree.lastFailure;
    return {
      version: 1,
      tree: knownTree === known.hash ? { id: known.id, hash: known.hash } : known,
      status,
      failure: failure && { path: failure.path, reason: failure.reason },
      ticks: tree.ticks,
      time: Date.now(),
      statuses: blueprint.nodes.map((node) => tree.status(node)),
      entries: tree.entries(),
      outcomes: [...outcomes.values()],
    };
  };
}
