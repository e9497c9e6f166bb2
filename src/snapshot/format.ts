import type { EntryProgress, NodeProgress, Progress } from "../engine/progress.ts";
import type { Status } from "../model/status.ts";
import type { Thrown } from "./errors.ts";

export const FORMAT = "tickwood-snapshot";
export const VERSION = 2;

/** How a run has ended. */
export interface SavedEnding {
  /** IDLE after a halt, an abort or an error. */
  readonly status: Exclude<Status, "RUNNING">;
  /** What `run()` rejects with. */
  readonly error?: Thrown;
  /** The node behind a FAILURE, and its answer. */
  readonly failure?: { readonly uid: number; readonly path: string; readonly status: Status; readonly reason?: string };
}

/** A tree that an action runs, or that it has run and whose cleanups go on. */
export interface InnerTree extends Progress {
  /** The tree that has the action: 0 for the main tree, 1 for the first of these, and so on. */
  readonly within: number;
  readonly uid: number;
  readonly path: string;
  readonly isRunning: boolean;
  readonly outline: string;
  /** An index in `plans`, unless a literal of that tree cannot be saved. */
  readonly plan?: number;
  /** Of what a swap has left of an older tree: each entry that is also the main tree's, by subtree and key in both. */
  readonly shared?: readonly (readonly [ownScope: string, ownKey: string, scope: string, key: string])[];
}

/** A tree's progress and blackboards, as JSON. */
export interface Snapshot {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** The tree that it was taken of. */
  readonly tree: {
    readonly id: string;
    readonly nodes: number;
    readonly fingerprint: string;
    readonly outline: string;
  };
  /** `Date.now()` when it was taken. For a tree that was given a clock, that clock's time. */
  readonly savedAt: number;
  readonly ticks: number;
  readonly time: number;
  readonly seed?: number;
  readonly nodes: NodeProgress[];
  readonly entries: EntryProgress[];
  /** Set if the run has ended. */
  readonly ending?: SavedEnding;
  readonly inner?: readonly InnerTree[];
  /** The blueprints that entries hold and that inner trees run, without their nodes' code. */
  readonly plans?: readonly unknown[];
  readonly checksum: string;
}

/** What a snapshot of any version holds, with its values read. */
export interface Contents extends Progress, Pick<Snapshot, "ending" | "inner"> {}
