import type { LogPlan } from "./log-formats.ts";

/** A place between two records from which the wire can be read without what came before. */
export interface Cut {
  readonly kind: "cut";
  /** In the time of the events, and in milliseconds since 1970. */
  readonly time: number;
  readonly startedAt: number;
  /** The events that a recording begins with if it begins here, each as JSON, and their length in all. */
  readonly opening: readonly string[];
  readonly size: number;
  /** Whether the last of them is a setup, from which a replay can begin. Within a tick there is none. */
  readonly isExact: boolean;
}

/** What the tree's thread says beside its events. A dump takes the window, and all that follows until its end. */
export type Mark =
  | Cut
  /** What follows is of the tree that a swap has made at this time, and counts its times from there. */
  | { readonly kind: "swap"; readonly plan: LogPlan; readonly time: number }
  | { readonly kind: "dump"; readonly id: number; readonly time: number }
  | { readonly kind: "end"; readonly id: number };

/** What the log's thread answers. */
export type News =
  /** A write has failed, and is tried again. */
  | { readonly kind: "stall"; readonly message: string }
  /** Something has failed that the log can go on without. */
  | { readonly kind: "trouble"; readonly message: string }
  /** The thread has given up. */
  | { readonly kind: "failure"; readonly message: string }
  | { readonly kind: "part"; readonly path: string }
  /** A dump is over. It has no `path` if its file could not be made. `parts` has a file for each tree that it holds. */
  | {
      readonly kind: "dumped";
      readonly id: number;
      readonly path?: string;
      readonly parts?: readonly string[];
      readonly problem?: string;
    };

/** What becomes of a tree's events in the log's thread. A method that throws is called again later. */
export interface Keeper {
  take(bytes: Uint8Array): void;
  mark(mark: Mark): void;
  /** Does a short piece of what is left to do. Returns whether there is more. */
  work(): boolean;
  /** Ends the log, once there is no more work. */
  finish(): void;
  close(): void;
}
