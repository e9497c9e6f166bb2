// What the workflow's side and the worker's side say to each other. Histories hold all of it, so none of it may change.

/** The local activity that puts a value in the history. Given a `file`, it adds the texts of that tree file. */
export const KEEP = "tickwood.keep";

export interface TreeText {
  readonly name: string;
  readonly text: string;
}

export interface Kept<Value> {
  /** A random UUID. */
  readonly id: string;
  readonly value?: Value;
  /** The file, then those that it includes. */
  readonly files?: readonly TreeText[];
  /** Why nothing was kept. */
  readonly problem?: string;
}

/** An activity's second argument. */
export interface StepInfo {
  readonly key: string;
}

/** The detail of a cancellation that has stopped one attempt, but knows nothing of those before. */
export const AFTER_RETRY = "tickwood.afterRetry";

/** Temporal refuses a payload of 2 MiB. */
export const MOST_BYTES = 2_000_000;

export const bytesOf = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;
