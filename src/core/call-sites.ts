import type { Callback } from "./definition.ts";

// A JavaScript engine learns, for each call in the source, which function it calls, and so does the processor. One call
// that served every leaf would teach them nothing, and a wrong guess costs more than the rest of a leaf's tick. So the
// leaves' callbacks are dealt out over the calls below. Which one a callback gets changes nothing but speed.

/** More would use up what the engine is willing to inline into a series. */
const SITES = 8;
const sites = new WeakMap<Callback, number>();
let dealt = 0;

/** The site for `callAt` to call `callback` from. */
export function siteOf(callback: Callback): number {
  const site = sites.get(callback) ?? dealt++ % SITES;
  sites.set(callback, site);
  return site;
}

/** The same as `f(a, b)`. */
export const callAt = (site: number, f: Callback, a: unknown, b: unknown): unknown => {
  // biome-ignore format: a table
  switch (site) {
    case 0: return f(a, b);
    case 1: return f(a, b);
    case 2: return f(a, b);
    case 3: return f(a, b);
    case 4: return f(a, b);
    case 5: return f(a, b);
    case 6: return f(a, b);
    default: return f(a, b);
  }
};
