import type { Status, Tree } from "../index.ts";
import { outlineOf, preview, type TransitionEvent, watchEvents } from "../observe/index.ts";
import { attempt } from "./kept-tree.ts";
import type { WorkflowTreeState } from "./messages.ts";

/** FNV-1a. */
function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** A value that JSON cannot hold, such as a blueprint, would fail each workflow task. Its preview stands for it. */
export const sendable = (value: unknown): unknown => (attempt(() => JSON.stringify(value)) ? value : preview(value));

/** Follows a tree, and gives the function that tells how it stands. */
export function followState(
  tree: Tree,
  warnings: readonly string[],
): (status: Status, knownTree: unknown) => WorkflowTreeState {
  const { blueprint } = tree;
  const began = Date.now();
  const outcomes = new Map<number, TransitionEvent>();
  let known: Required<WorkflowTreeState["tree"]> | undefined;
  watchEvents(
    tree,
    (event) => {
      if (event.type !== "transition" || (event.to === "IDLE" && event.from !== "RUNNING")) return;
      const slot = event.to === "RUNNING" ? -event.uid : event.uid;
      outcomes.delete(slot);
      outcomes.set(slot, { ...event, time: began + event.time });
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
      entries: tree.entries().map((entry) => ({ ...entry, value: sendable(entry.value) })),
      warnings,
      outcomes: [...outcomes.values()],
    };
  };
}
