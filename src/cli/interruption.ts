import { printError } from "../node/terminal/print-error.ts";
import { exitCodeOf } from "./exit.ts";

/** Ctrl-C under `npm start` arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** The reason of an abort that came from outside the process. */
export class Interruption {
  readonly signal: NodeJS.Signals;

  constructor(signal: NodeJS.Signals) {
    this.signal = signal;
  }
}

/**
 * Aborts when the process would otherwise die with its tree still running: with an `Interruption` on a signal or when
 * the reader of stdout leaves, and with the error if nothing catches one. A later second signal ends the process at once.
 */
export function watchInterruptions(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > ECHO_MS) process.exit(exitCodeOf(name));
      controller.abort(new Interruption(name));
    });
  }
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    controller.abort(error.code === "EPIPE" ? new Interruption("SIGPIPE") : error);
  });
  process.on("uncaughtException", (error) => {
    if (controller.signal.aborted) printError(error);
    controller.abort(error);
  });
  return controller.signal;
}

/** Ends a command whose `watchInterruptions` has aborted: it sets the signal's exit code, or throws the error. */
export function endAsInterrupted({ reason }: AbortSignal): void {
  if (!(reason instanceof Interruption)) throw reason;
  process.exitCode = exitCodeOf(reason.signal);
}
