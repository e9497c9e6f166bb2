import type { Key } from "./key.ts";

const BYTES_A_LIST = 80;

/** An array of at least this length, with what the old one held. */
function withRoom<List extends Uint8Array | Int32Array>(list: List, length: number): List {
  if (length <= list.length) return list;
  const larger = new (list.constructor as new (length: number) => List)(Math.max(length, Math.ceil(list.length * 1.5)));
  larger.set(list);
  return larger;
}

/** FNV-1a, with its high bits mixed into the low ones that a table uses. */
function hashOf(bytes: Uint8Array, from: number, to: number): number {
  let hash = 0x811c9dc5;
  for (let index = from; index < to; index++) hash = Math.imul(hash ^ bytes[index], 0x01000193);
  return hash ^ (hash >>> 15);
}

/**
 * The states that a search has met, between ticks and within them, and which lead to which. States are numbered from 1.
 * Whole keys are compared, so two states are never taken for one; they are in typed arrays, which cost no collection.
 */
export class StateGraph {
  size = 0;
  /** All keys, one after the other, and by state where its key ends. */
  private keys = new Uint8Array(1024);
  private keyEnds = new Int32Array(64);
  /** By state, where clocks run. */
  private readonly bounds: (readonly number[])[] = [];
  private boundBytes = 0;
  /** States by hash, with linear probing. */
  private table = new Int32Array(64);
  /** Edges as linked lists: by state the last edge into it, and by edge where it comes from and the edge before. */
  private lastEdges = new Int32Array(64);
  private sources = new Int32Array(64);
  private earlierEdges = new Int32Array(64);
  private edges = 0;
  /** By state: whether the tree is known to be able to finish from it. */
  private ends = new Uint8Array(64);

  /** The memory that it takes. */
  get bytes(): number {
    return (
      this.keys.length + this.table.byteLength + this.keyEnds.length * 9 + this.sources.length * 8 + this.boundBytes
    );
  }

  private placeOf(key: Key): number {
    const mask = this.table.length - 1;
    let place = hashOf(key.bytes, 0, key.length) & mask;
    while (this.table[place] !== 0 && !this.has(this.table[place], key)) place = (place + 1) & mask;
    return place;
  }

  knows(key: Key): boolean {
    return this.table[this.placeOf(key)] !== 0;
  }

  /** Notes that `from`, if given, leads to the state with this key. Returns its number. */
  reach(key: Key, from?: number): number {
    const place = this.placeOf(key);
    const known = this.table[place];
    const state = known === 0 ? this.add(key, place) : known;
    if (from !== undefined && from !== state && this.sources[this.lastEdges[state]] !== from) this.link(from, state);
    return state;
  }

  private has(state: number, { bytes, length, bounds }: Key): boolean {
    const start = this.keyEnds[state - 1];
    if (this.keyEnds[state] - start !== length) return false;
    for (let index = 0; index < length; index++) if (this.keys[start + index] !== bytes[index]) return false;
    return bounds === undefined || bounds.every((bound, index) => bound <= this.bounds[state][index]);
  }

  private add({ bytes, length, bounds }: Key, place: number): number {
    const start = this.keyEnds[this.size];
    const state = ++this.size;
    this.keys = withRoom(this.keys, start + length);
    this.keyEnds = withRoom(this.keyEnds, state + 1);
    this.lastEdges = withRoom(this.lastEdges, state + 1);
    this.ends = withRoom(this.ends, state + 1);
    for (let index = 0; index < length; index++) this.keys[start + index] = bytes[index];
    this.keyEnds[state] = start + length;
    if (bounds !== undefined) this.bounds[state] = bounds;
    this.boundBytes += bounds === undefined ? 0 : BYTES_A_LIST + bounds.length * 8;
    this.table[place] = state;
    if (state * 2 > this.table.length) this.growTable();
    return state;
  }

  private growTable(): void {
    const table = new Int32Array(this.table.length * 2);
    const mask = table.length - 1;
    for (let state = 1; state <= this.size; state++) {
      let place = hashOf(this.keys, this.keyEnds[state - 1], this.keyEnds[state]) & mask;
      while (table[place] !== 0) place = (place + 1) & mask;
      table[place] = state;
    }
    this.table = table;
  }

  private link(from: number, to: number): void {
    const edge = ++this.edges;
    this.sources = withRoom(this.sources, edge + 1);
    this.earlierEdges = withRoom(this.earlierEdges, edge + 1);
    this.sources[edge] = from;
    this.earlierEdges[edge] = this.lastEdges[to];
    this.lastEdges[to] = edge;
  }

  /** From this state, the tree can finish in the same tick. */
  markEnd(state: number): void {
    this.ends[state] = 1;
  }

  /** By state: 1 if the tree can finish from it. */
  canFinish(): Uint8Array {
    const { ends, sources } = this;
    const waiting: number[] = [];
    ends.forEach((isEnd, state) => void (isEnd && waiting.push(state)));
    for (let state = waiting.pop(); state !== undefined; state = waiting.pop()) {
      for (let edge = this.lastEdges[state]; edge > 0; edge = this.earlierEdges[edge]) {
        if (ends[sources[edge]] === 0) waiting.push(sources[edge]);
        ends[sources[edge]] = 1;
      }
    }
    return ends;
  }
}
