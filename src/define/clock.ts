/** A tree's only source of time. */
export interface Clock {
  /** Milliseconds since any fixed moment. It never goes back. */
  now(): number;
  /** Calls back after `delayMs`; at 0 or less, once the event loop has had a turn. Returns what cancels the call. */
  schedule(callback: () => void, delayMs: number): () => void;
  /**
   * For a clock whose timers are costly, as a workflow's are. A tree that is run without a period gets through this
   * the ticks that nothing has caused: those of `tickAgain()`, and of stateful actions that ask for no time.
   */
  pace?(callback: () => void): () => void;
  /** For a clock that may stand still, as a simulation's does: the one that limits a wind-down. */
  readonly wall?: Clock;
}

/** Longer delays overflow `setTimeout`, which then fires at once. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** Calls back in a later turn of the event loop, with no timer: browsers hold those back, and test runners fake them. */
export function afterMessage(callback: () => void): () => void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(0);
  return () => port1.close();
}

function nextTurn(callback: () => void): () => void {
  if (typeof setImmediate !== "function") return afterMessage(callback);
  const immediate = setImmediate(callback);
  return () => clearImmediate(immediate);
}

let firedAt = 0;

/** Within the callback of a delay above 0: the time, if the clock has had to read that anyway. */
export const timeOfFiring = (clock: Clock): number | undefined => (clock === systemClock ? firedAt : undefined);

/** The machine's monotonic clock. */
export const systemClock: Clock = {
  now: () => performance.now(),
  schedule(callback, delayMs) {
    if (delayMs <= 0) return nextTurn(callback);
    const due = performance.now() + delayMs;
    const wait = (ms: number) => setTimeout(check, Math.min(Math.ceil(ms), LONGEST_TIMEOUT));
    // A timeout may fire up to a millisecond early.
    function check(): void {
      firedAt = performance.now();
      if (firedAt < due) timeout = wait(due - firedAt);
      else callback();
    }
    let timeout = wait(delayMs);
    return () => clearTimeout(timeout);
  },
};
