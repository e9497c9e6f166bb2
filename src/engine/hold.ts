import type { Clock } from "../define/clock.ts";
import { emitEnd } from "../run/observers.ts";
import { PAUSED, type Services, type TreeState } from "./tree-state.ts";

/** Calls `wait` in the middle of a tick. However long that takes, to the tree it takes no time. */
export function holdTick(tree: TreeState, wait: () => void): void {
  const { services } = tree;
  const time = tree.now();
  const heldAt = services.clock.now();
  services.frozenAt = time;
  try {
    emitEnd(tree);
    wait();
  } finally {
    const heldMs = services.clock.now() - heldAt;
    services.heldMs += heldMs;
    if ((tree.mode & PAUSED) === 0) tree.setTime(time);
    services.driver?.held?.(heldMs);
  }
}

/** The tree's clock, less the time that its ticks were held. Unlike the tree's time, it runs on in a pause. */
export function clockWithoutHolds(services: Services): Clock {
  const { clock } = services;
  return {
    now: () => clock.now() - services.heldMs,
    schedule(callback, delayMs) {
      let cancel: () => void;
      function wait(ms: number): void {
        const { heldMs } = services;
        cancel = clock.schedule(() => (services.heldMs > heldMs ? wait(services.heldMs - heldMs) : callback()), ms);
      }
      wait(delayMs);
      return () => cancel();
    },
  };
}
