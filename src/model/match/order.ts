import { countLeading } from "../collections.ts";

/** An old node and a new one, by their numbers. */
export type Pair = readonly [old: number, now: number];

/** How far from its own rank a twin looks for its partner. */
const BAND = 16;

/** As many of `items` as can be kept so that their places rise. */
export function longestRise<T>(items: readonly T[], placeOf: (item: T) => number): T[] {
  const places = items.map(placeOf);
  const previous = new Int32Array(items.length);
  /** For each length, the last item of the rise of that length that ends lowest. */
  const lasts: number[] = [];
  places.forEach((place, index) => {
    const low = countLeading(lasts, (last) => places[last] < place);
    previous[index] = lasts[low - 1] ?? -1;
    if (places[lasts[low]] !== place) lasts[low] = index;
  });
  const rise: T[] = [];
  for (let index = lasts.at(-1) ?? -1; index >= 0; index = previous[index]) rise.push(items[index]);
  return rise.reverse();
}

/** The nodes of two lists that share a key, for each key that both lists have. The key 0 is none. */
export function groupsOf(
  olds: readonly number[],
  nows: readonly number[],
  oldKeys: Int32Array,
  nowKeys: Int32Array,
): [olds: number[], nows: number[]][] {
  const groups = new Map<number, [number[], number[]]>();
  for (const old of olds) {
    if (oldKeys[old] !== 0 && !groups.get(oldKeys[old])?.[0].push(old)) groups.set(oldKeys[old], [[old], []]);
  }
  for (const now of nows) groups.get(nowKeys[now])?.[1].push(now);
  return [...groups.values()].filter((group) => group[1].length > 0);
}

/** Pairs of equal keys that keep the order of both lists: the most there can be, unless many twins came or went. */
export function commonOrder(
  olds: readonly number[],
  nows: readonly number[],
  oldKeys: Int32Array,
  nowKeys: Int32Array,
): Pair[] {
  const most = Math.min(olds.length, nows.length);
  const agree = (old = 0, now = 0) => oldKeys[old] === nowKeys[now] && oldKeys[old] !== 0;
  const ends: Pair[] = [];
  let head = 0;
  let tail = 0;
  for (; head < most && agree(olds[head], nows[head]); head++) ends.push([olds[head], nows[head]]);
  for (; head + tail < most && agree(olds.at(-1 - tail), nows.at(-1 - tail)); tail++) {
    ends.push([olds[olds.length - 1 - tail], nows[nows.length - 1 - tail]]);
  }
  const middle = (list: readonly number[]) => list.slice(head, list.length - tail);
  const options = groupsOf(middle(olds), middle(nows), oldKeys, nowKeys).flatMap(([these, those]) =>
    these.flatMap((old, rank) => {
      const near = Math.floor((rank * those.length) / these.length);
      return those.slice(Math.max(near - BAND, 0), near + BAND).map((now): Pair => [old, now]);
    }),
  );
  // The options of one old node fall, so a rise holds one of them at most.
  options.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
  return ends.concat(longestRise(options, ([, now]) => now));
}

/** The pairs in which each node likes the other better than any third. */
export function favourites(options: readonly (readonly [old: number, now: number, score: number])[]): Pair[] {
  const [oldBest, nowBest] = [0, 1].map((side) => {
    const best = new Map<number, { score: number; other: number }>();
    for (const option of options) {
      const score = option[2];
      const known = best.get(option[side]);
      if (known === undefined || score > known.score) best.set(option[side], { score, other: option[1 - side] });
      else if (score === known.score) known.other = 0;
    }
    return best;
  });
  return options.flatMap(([old, now]): Pair[] =>
    oldBest.get(old)?.other === now && nowBest.get(now)?.other === old ? [[old, now]] : [],
  );
}
