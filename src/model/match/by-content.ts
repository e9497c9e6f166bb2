import { favourites } from "./order.ts";
import type { Pairing } from "./pairing.ts";

/** How many wrappers, one in the other, are seen through. */
export const MOST_WRAPPERS = 3;
/** How many of the places to which a node's children went are looked at. */
const MOST_PLACES = 3;
const LEAST_OVERLAP = 1 / 3;
/** A parent that has lost most of its children to a new one elsewhere is still itself. */
const IN_PLACE = 0.75;

/** Pairs the parents of one type that hold mostly the same nodes, wherever they stand. */
export function joinByContent(pairing: Pairing): void {
  const { old, now } = pairing;
  /** Where a node went or, if it has no partner yet, where most of its content did. */
  const images = old.partner.slice();
  const options: [number, number, number][] = [];
  for (const uid of old.free().reverse()) {
    const votes = new Map<number, number>();
    for (const child of old.childrenOf(uid)) {
      if (images[child] === 0) continue;
      const place = now.parent[images[child]];
      // A free child may have been a wrapper, and then its image is its parent's.
      for (const each of old.isFree(child) ? [place, images[child]] : [place]) {
        votes.set(each, (votes.get(each) ?? 0) + old.end[child] - child);
      }
    }
    const places = [...votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_PLACES);
    const candidates = new Set<number>();
    for (let [place] of places) {
      for (let up = 0; up <= MOST_WRAPPERS && place !== 0; up++, place = now.parent[place]) {
        if (now.isFree(place) && now.type[place] === old.type[uid]) candidates.add(place);
      }
    }
    images[uid] = places[0]?.[0] ?? 0;
    let best = 0;
    for (const candidate of candidates) {
      const overlap = pairing.overlap(uid, candidate);
      const isInPlace = old.partner[old.parent[uid]] === now.parent[candidate] && old.parent[uid] !== 0;
      if (overlap < LEAST_OVERLAP && !isInPlace) continue;
      const score = (isInPlace ? IN_PLACE : 0) + overlap + pairing.likeness(uid, candidate) / 2;
      options.push([uid, candidate, score]);
      if (score > best) [best, images[uid]] = [score, candidate];
    }
  }
  for (const pair of favourites(options)) pairing.join(...pair);
}
