import type { defineUpdate, QueryDefinition, SignalDefinition } from "@temporalio/workflow";
import type { EntryView, Status } from "../index.ts";
import type { Outline, TransitionEvent } from "../observe/index.ts";

/** Values for the main tree's blackboard, by key. */
export type Entries = Readonly<Record<string, unknown>>;

/** How a workflow's tree stands. Times are in milliseconds since 1970. */
export interface WorkflowTreeState {
  readonly version: 1;
  /** The tree's nodes. They stay the same within a run, so the query leaves them out if it gets `{ outline: false }`. */
  readonly outline?: Outline;
  /** RUNNING, or how the tree ended. A cancel or an error leaves IDLE. */
  readonly status: Status;
  readonly failure?: { readonly path: string; readonly reason?: string };
  readonly ticks: number;
  /** The workflow's time. */
  readonly time: number;
  /** Of each node, by its `uid` less one. */
  readonly statuses: readonly Status[];
  readonly entries: readonly EntryView[];
  /** Of each node that has one in this run: its last start, and its last result or halt. Oldest first. */
  readonly outcomes: readonly TransitionEvent[];
  /** The last 20 reports of this run, such as that of an undoing which failed. */
  readonly warnings: readonly string[];
}

/** The signal that writes entries. If one is wrong, none is written, and the workflow logs why. */
export const setEntries = { type: "signal", name: "tickwood.set" } as SignalDefinition<[Entries]>;

/** The update that writes entries. It answers once a tick has seen them, and is refused if one is wrong. */
export const updateEntries = { type: "update", name: "tickwood.update" } as ReturnType<
  typeof defineUpdate<void, [Entries]>
>;

/** The query for a tree's state. It gives `undefined` until the tree is loaded. */
export const treeState = { type: "query", name: "tickwood.state" } as QueryDefinition<
  WorkflowTreeState | undefined,
  [options?: { readonly outline?: boolean }]
>;
