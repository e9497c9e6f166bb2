import type { TreeState } from "../engine/tree-state.ts";

/**
 * Says whether a tick's writes earn another tick: a node that was ticked before a write may be waiting for it.
 * Until the tree moves on or is woken, each entry earns only one, or a heartbeat would keep the tree awake for ever.
 */
export class WriteFollower {
  private readonly tree: TreeState;
  private readonly versions: number[] = [];
  private readonly followed = new Set<number>();
  private place = 0;
  private wasWoken = false;

  constructor(tree: TreeState) {
    this.tree = tree;
  }

  noteWake(): void {
    this.wasWoken = true;
  }

  beforeTick(): void {
    const { versions } = this.tree;
    for (let slot = 0; slot < versions.length; slot++) this.versions[slot] = versions[slot];
    if (this.wasWoken && this.followed.size > 0) this.followed.clear();
    this.wasWoken = false;
  }

  earnedAnother(): boolean {
    const { versions, words, records } = this.tree;
    const written = [...versions.keys()].filter((slot) => versions[slot] !== (this.versions[slot] ?? 0));
    if (written.length === 0) return false;
    let place = 0;
    for (let slot = 0; slot < records.length; slot++) place = Math.imul(place ^ words[slot], 0x01000193) + 1;
    if (place !== this.place) this.followed.clear();
    this.place = place;
    const before = this.followed.size;
    for (const slot of written) this.followed.add(slot);
    return this.followed.size > before;
  }
}
