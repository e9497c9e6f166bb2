import type { Status, Tree } from "../index.ts";
import { outlineOf, type TransitionEvent, watchEvents } from "../observe/index.ts";
import type { WorkflowTreeState } from "./messages.ts";
import { sendable } from "./values.ts";

/** Follows a tree, and gives the function that tells how it stands. */
export function followState(
  tree: Tree,
  warnings: readonly string[],
): (status: Status, withOutline: boolean) => WorkflowTreeState {
  const { blueprint } = tree;
  const began = Date.now();
  const outcomes = new Map<number, TransitionEvent>();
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

  return (status, withOutline) => {
    const failure = tree.lastFailure;
    return {
      version: 1,
      outline: withOutline ? outlineOf(blueprint) : undefined,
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
