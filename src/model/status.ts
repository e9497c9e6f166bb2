/** Where a node or a tree stands. */
export type Status = "IDLE" | "RUNNING" | "SUCCESS" | "FAILURE" | "SKIPPED";

/** What a tick of a node may return. */
export type TickResult = Exclude<Status, "IDLE">;

/** How a node may end. */
export type Result = Exclude<TickResult, "RUNNING">;

/** A status inside the engine. The numbers are BehaviorTree.CPP's. */
export type Code = number;
export const IDLE = 0;
export const RUNNING = 1;
export const SUCCESS = 2;
export const FAILURE = 3;
export const SKIPPED = 4;

/** Every status, at the index that BehaviorTree.CPP's logs and protocols give it. */
export const STATUSES: readonly Status[] = ["IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED"];

/** As `STATUSES[code]`, in a form that lets the compiler drop a comparison with the result. */
export const statusName = (code: Code): Status =>
  code === RUNNING
    ? "RUNNING"
    : code === IDLE
      ? "IDLE"
      : code === SUCCESS
        ? "SUCCESS"
        : code === FAILURE
          ? "FAILURE"
          : "SKIPPED";

/** The code of a {@link TickResult}; IDLE for any other value. */
export const codeOf = (answer: unknown): Code => {
  if (answer === "RUNNING") return RUNNING;
  if (answer === "SUCCESS") return SUCCESS;
  if (answer === "FAILURE") return FAILURE;
  return answer === "SKIPPED" ? SKIPPED : IDLE;
};

// A tree keeps one small integer for each node, its word: a status, some flags, and the index of the running child.
export const STATUS_BITS = 3;
/** On a series: some child has answered in this activation, so the series as a whole was not skipped. */
export const ANSWERED = 4;
/** On an action: a pause halted it, and it keeps RUNNING only so that its parents keep their place. */
export const SUSPENDED = 4;
/** Its parent has ticked it in the call that is under way. */
export const REACHED = 8;
/** On a series: a child other than the running one may have a status to reset. */
export const STORED = 16;
export const BRANCH_SHIFT = 5;
