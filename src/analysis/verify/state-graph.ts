/** What a state costs besides its key, and what an edge costs, as measured on V8. */
const BYTES_A_STATE = 100;
const BYTES_AN_EDGE = 16;

/** The states that a search has met, between ticks and within them, and which lead to which. */
export class StateGraph {
  /** An estimate of the memory that it takes. */
  bytes = 0;
  private readonly numbers = new Map<string, number>();
  /** Edges as linked lists: by state the last edge into it, and by edge where it comes from and the edge before. */
  private readonly lastEdges: number[] = [];
  private readonly sources: number[] = [];
  private readonly earlierEdges: number[] = [];
  private readonly ends = new Set<number>();

  get size(): number {
    return this.numbers.size;
  }

  /** Notes that `from`, if given, leads to the state with this key. Returns its number if it is new. */
  reach(key: string, from?: number): number | undefined {
    const known = this.numbers.get(key);
    const state = known ?? this.lastEdges.push(-1) - 1;
    if (known === undefined) {
      this.numbers.set(key, state);
      this.bytes += BYTES_A_STATE + key.length;
    }
    if (from !== undefined && from !== state && this.sources[this.lastEdges[state]] !== from) {
      this.earlierEdges.push(this.lastEdges[state]);
      this.lastEdges[state] = this.sources.push(from) - 1;
      this.bytes += BYTES_AN_EDGE;
    }
    return known === undefined ? state : undefined;
  }

  /** From this state, the tree can finish in the same tick. */
  markEnd(state: number): void {
    this.ends.add(state);
  }

  /** The states from which the tree can finish. */
  canFinish(): ReadonlySet<number> {
    // A set's iterator also visits what is added on the way.
    for (const state of this.ends) {
      for (let edge = this.lastEdges[state]; edge >= 0; edge = this.earlierEdges[edge]) {
        this.ends.add(this.sources[edge]);
      }
    }
    return this.ends;
  }
}
