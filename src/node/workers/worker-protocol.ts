import type { MessagePort } from "node:worker_threads";

// The words of a job's shared memory. A thread that is busy hears no message, but it can read these.
export const PHASE = 0;
export const THREAD_ID = 1;
/** Set once the task has seen that it is halted. */
export const HEEDED = 2;
export const WORDS = 3;

// The phases of a job.
export const QUEUED = 0;
export const STARTED = 1;
export const HALTED = 2;

/** One start of a worker action, as its thread gets it. */
export interface Job {
  /** The URL of the user's module. */
  readonly module: string;
  readonly exportName: string;
  readonly name: string;
  readonly path: string;
  readonly shared: Int32Array;
  /** Holds the inputs, and takes the `Reply`. */
  readonly port: MessagePort;
}

/** How a task ended. An error goes as its fields, since a structured clone would drop its `name` and `code`. */
export type Reply =
  | { readonly answer: unknown; readonly reason: string | undefined; readonly outputs: Record<string, unknown> }
  | { readonly error: Record<string, unknown> };
