import type { Callback } from "../define/definition.ts";
import { type Code, SKIPPED } from "../model/status.ts";
import { takeAnswer } from "./instant.ts";
import type { NodeRecord } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";

// A JavaScript engine learns, for each call in the source, which function it calls, and then calls that one directly or
// inlines it. One call that served every leaf would teach it nothing, and would cost up to four times as much. So the
// leaves' callbacks are dealt out over the calls below. Which one a callback gets changes nothing but speed.

const SITES = 64;
const sites = new WeakMap<Callback, number>();
let dealt = 0;

/** The call in `callBareLeaves` that serves `callback`. */
export function siteOf(callback: Callback): number {
  const site = sites.get(callback) ?? dealt++ % SITES;
  sites.set(callback, site);
  return site;
}

/**
 * Ticks `first` and the bare leaves that follow it among its siblings, while nobody watches. Gives the status that ends
 * the series or, after the last of them, `proceedOn`; or SKIPPED if they all were.
 */
export const callBareLeaves = (tree: TreeState, first: NodeRecord, proceedOn: Code): Code => {
  const { context, env } = tree;
  let result = SKIPPED;
  const end = first.afterBare;
  for (let leaf = first; leaf !== end; leaf = leaf.next as NodeRecord) {
    const { tick } = leaf;
    let answer: unknown;
    tree.current = leaf.index;
    // biome-ignore format: a table
    switch (leaf.site) {
      case 0: answer = tick(context, env); break;
      case 1: answer = tick(context, env); break;
      case 2: answer = tick(context, env); break;
      case 3: answer = tick(context, env); break;
      case 4: answer = tick(context, env); break;
      case 5: answer = tick(context, env); break;
      case 6: answer = tick(context, env); break;
      case 7: answer = tick(context, env); break;
      case 8: answer = tick(context, env); break;
      case 9: answer = tick(context, env); break;
      case 10: answer = tick(context, env); break;
      case 11: answer = tick(context, env); break;
      case 12: answer = tick(context, env); break;
      case 13: answer = tick(context, env); break;
      case 14: answer = tick(context, env); break;
      case 15: answer = tick(context, env); break;
      case 16: answer = tick(context, env); break;
      case 17: answer = tick(context, env); break;
      case 18: answer = tick(context, env); break;
      case 19: answer = tick(context, env); break;
      case 20: answer = tick(context, env); break;
      case 21: answer = tick(context, env); break;
      case 22: answer = tick(context, env); break;
      case 23: answer = tick(context, env); break;
      case 24: answer = tick(context, env); break;
      case 25: answer = tick(context, env); break;
      case 26: answer = tick(context, env); break;
      case 27: answer = tick(context, env); break;
      case 28: answer = tick(context, env); break;
      case 29: answer = tick(context, env); break;
      case 30: answer = tick(context, env); break;
      case 31: answer = tick(context, env); break;
      case 32: answer = tick(context, env); break;
      case 33: answer = tick(context, env); break;
      case 34: answer = tick(context, env); break;
      case 35: answer = tick(context, env); break;
      case 36: answer = tick(context, env); break;
      case 37: answer = tick(context, env); break;
      case 38: answer = tick(context, env); break;
      case 39: answer = tick(context, env); break;
      case 40: answer = tick(context, env); break;
      case 41: answer = tick(context, env); break;
      case 42: answer = tick(context, env); break;
      case 43: answer = tick(context, env); break;
      case 44: answer = tick(context, env); break;
      case 45: answer = tick(context, env); break;
      case 46: answer = tick(context, env); break;
      case 47: answer = tick(context, env); break;
      case 48: answer = tick(context, env); break;
      case 49: answer = tick(context, env); break;
      case 50: answer = tick(context, env); break;
      case 51: answer = tick(context, env); break;
      case 52: answer = tick(context, env); break;
      case 53: answer = tick(context, env); break;
      case 54: answer = tick(context, env); break;
      case 55: answer = tick(context, env); break;
      case 56: answer = tick(context, env); break;
      case 57: answer = tick(context, env); break;
      case 58: answer = tick(context, env); break;
      case 59: answer = tick(context, env); break;
      case 60: answer = tick(context, env); break;
      case 61: answer = tick(context, env); break;
      case 62: answer = tick(context, env); break;
      default: answer = tick(context, env);
    }
    const status = takeAnswer(tree, leaf, answer);
    if (status === proceedOn) result = status;
    else if (status !== SKIPPED) return status;
  }
  return result;
};
