/** Adds a listener to the process. Returns what removes it. */
export function listenTo(event: "exit" | "uncaughtExceptionMonitor", work: (news: unknown) => void): () => void {
  // Each logger has a listener, and Node.js would take a dozen of them for a leak. A limit of 0 is none.
  const raise = process.getMaxListeners() > 0 ? 1 : 0;
  process.setMaxListeners(process.getMaxListeners() + raise).on(event, work);
  return () => process.setMaxListeners(Math.max(process.getMaxListeners() - raise, 0)).off(event, work);
}

/** Calls `work` when the process exits. Returns what cancels that. */
export const atExit = (work: () => void): (() => void) => listenTo("exit", work);

const FATAL_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** `isFatal` says that the program has no listener of its own, so that the signal ends it once this has returned. */
type SignalWatcher = (signal: NodeJS.Signals, isFatal: boolean) => void;

/** They share one listener, or each would take the others for the program's own. */
const watchers = new Set<SignalWatcher>();

function listen(): void {
  for (const signal of FATAL_SIGNALS) {
    process.off(signal, onSignal);
    // First, so that a listener which the program added with `once` is still there to be counted.
    if (watchers.size > 0) process.prependListener(signal, onSignal);
  }
}

function onSignal(signal: NodeJS.Signals): void {
  // Out of sight until the other listeners have run, since some of them also act only when they are alone.
  process.off(signal, onSignal);
  const isFatal = process.listenerCount(signal) === 0;
  for (const watcher of [...watchers]) watcher(signal, isFatal);
  if (isFatal) process.off(signal, onSignal).kill(process.pid, signal);
  else process.nextTick(listen);
}

/** Tells of each signal that would end a process. The signal then has its usual effect. Returns what cancels that. */
export function watchSignals(watcher: SignalWatcher): () => void {
  if (watchers.add(watcher).size === 1) listen();
  return () => {
    if (watchers.delete(watcher) && watchers.size === 0) listen();
  };
}

/** As {@link atExit}, but also on a signal that would end the process. Once at most. */
export function atExitOrSignal(work: () => void): () => void {
  const cancelAtExit = atExit(work);
  const cancelAtSignal = watchSignals(() => {
    cancel();
    work();
  });
  function cancel(): void {
    cancelAtExit();
    cancelAtSignal();
  }
  return cancel;
}
