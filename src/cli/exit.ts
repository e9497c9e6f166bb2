import { constants } from "node:os";

export { UsageError } from "../node/setup/usage-error.ts";

/** The tree failed, or the command found a fault. */
export const EXIT_FAULT = 1;
/** Wrong usage, or a file that cannot be loaded or run. */
export const EXIT_USAGE = 2;
/** A goal was cancelled, but its server never confirmed that it had ended. This outranks all other codes. */
export const EXIT_NOT_STOPPED = 3;

/** A replay came to something that its recording cannot answer, before the runs had parted. */
export const EXIT_UNANSWERED = 4;

/** As a shell reports a process that a signal ended: 130 for Ctrl-C. */
export function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
