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

// A step is a transition as one integer: the node's uid, then three bits each for its old and its new status.
export const SUBJECT_SHIFT = 6;
export const stepOf = (uid: number, from: Code, to: Code): number => (uid << SUBJECT_SHIFT) | (from << 3) | to;
export const subjectOf = (step: number): number => step >> SUBJECT_SHIFT;
/** Both statuses. */
export const changeOf = (step: number): number => step & 63;
export const fromOf = (step: number): Code => (step >> 3) & 7;
export const toOf = (step: number): Code => step & 7;
