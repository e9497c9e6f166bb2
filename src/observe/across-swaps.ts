import type { Swap } from "../define/tree-node.ts";
import { Probe } from "../engine/probe.ts";
import type { Tree } from "../run/tree.ts";

/** Ends one stretch of watching. It is given the swap that is about to replace the nodes, if that is why. */
type End = (swap?: Swap) => void;

/**
 * For whatever can follow only one blueprint. It calls `begin` now. A swap ends what that began, when the old nodes have
 * done their last, and begins it again before the new ones do anything. Returns the function that ends it for good.
 */
export function acrossSwaps(tree: Tree, begin: (swap?: Swap) => End | undefined): () => void {
  let end = begin();
  function endNow(swap?: Swap): void {
    const last = end;
    end = undefined;
    last?.(swap);
  }
  const stop = new Probe(tree).follow((excuser) => ({
    read() {},
    rest() {},
    beforeSwap(swap) {
      excuser.tell(endNow, swap);
      return () => excuser.tell(() => (end = begin(swap)), undefined);
    },
  }));
  return () => {
    endNow();
    stop();
  };
}
