/** The clock that always reads 0, against which the others' own bounds are kept. */
export const ZERO = 0;

/**
 * All the readings that some clocks may have together, as the most by which each may be ahead of each other one. The
 * bounds are kept as tight as they can be, so equal sets have equal bounds. Clocks are numbered from 1.
 */
export class Zone {
  private readonly bounds: number[][];

  constructor(bounds = [[0]]) {
    this.bounds = bounds;
  }

  /** A copy with only these clocks, numbered in this order. */
  select(clocks: readonly number[]): Zone {
    const kept = [ZERO, ...clocks];
    return new Zone(kept.map((a) => kept.map((b) => this.bounds[a][b])));
  }

  /** Sets a clock to 0. It may be a new one, with the next number. */
  restart(clock: number): void {
    const { bounds } = this;
    bounds[clock] = [...bounds[ZERO]];
    for (const row of bounds) row[clock] = row[ZERO];
  }

  /** Lets any time pass. */
  elapse(): void {
    for (let clock = 1; clock < this.bounds.length; clock++) this.bounds[clock][ZERO] = Infinity;
  }

  allows(a: number, b: number, lead: number): boolean {
    return lead + this.bounds[b][a] >= 0;
  }

  /** Keeps only the readings in which `a` is at most `lead` ahead of `b`. The zone must allow that. */
  limit(a: number, b: number, lead: number): void {
    const { bounds } = this;
    if (lead >= bounds[a][b]) return;
    for (const row of bounds) {
      for (let to = 0; to < row.length; to++) row[to] = Math.min(row[to], row[a] + lead + bounds[b][to]);
    }
  }

  /** Forgets how far past its length a clock may be. Nothing asks that, and without it zones would never repeat. */
  widen(lengthOf: (clock: number) => number): void {
    const { bounds } = this;
    for (let a = 1; a < bounds.length; a++) bounds[a] = bounds[a].map((lead) => (lead > lengthOf(a) ? Infinity : lead));
    for (let via = 0; via < bounds.length; via++) {
      for (const row of bounds) {
        for (let to = 0; to < row.length; to++) row[to] = Math.min(row[to], row[via] + bounds[via][to]);
      }
    }
  }

  /** The bounds among some clocks, as a list. A zone holds another if none of its bounds is lower. */
  boundsOf(clocks: readonly number[]): number[] {
    const { bounds } = this;
    const list: number[] = [];
    for (const a of clocks) {
      list.push(bounds[ZERO][a]);
      for (const b of clocks) list.push(bounds[a][a === b ? ZERO : b]);
    }
    return list;
  }
}
