import type { TreeState } from "./tree-state.ts";

/** The tree's next random number. The generator is Mulberry32, whose whole state is one integer for a snapshot. */
export function nextRandom({ services }: TreeState): number {
  services.seed = ((services.seed ?? Math.random() * 2 ** 32) + 0x6d2b79f5) | 0;
  let bits = Math.imul(services.seed ^ (services.seed >>> 15), services.seed | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
}
