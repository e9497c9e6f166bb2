/** Calls `work` when the process exits. Returns what cancels that. */
export function atExit(work: () => void): () => void {
  // Each logger has a listener, and Node.js would take a dozen of them for a leak. A limit of 0 is none.
  const raise = process.getMaxListeners() > 0 ? 1 : 0;
  process.setMaxListeners(process.getMaxListeners() + raise).on("exit", work);
  return () => process.setMaxListeners(Math.max(process.getMaxListeners() - raise, 0)).off("exit", work);
}

const FATAL_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As {@link atExit}, but also on a signal that ends a process, which then has its usual effect. Once at most. */
export function atExitOrSignal(work: () => void): () => void {
  const cancelAtExit = atExit(work);
  function cancel(): void {
    cancelAtExit();
    for (const signal of FATAL_SIGNALS) process.off(signal, onSignal);
  }
  function onSignal(signal: NodeJS.Signals): void {
    cancel();
    work();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }
  // First, so that a listener which the program added with `once` is still there to be counted.
  for (const signal of FATAL_SIGNALS) process.prependListener(signal, onSignal);
  return cancel;
}
