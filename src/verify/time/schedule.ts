/** The moment `after` is at least `gap` later than the moment `before`. */
interface Order {
  readonly before: number;
  readonly after: number;
  readonly gap: number;
}

/** When the ticks of a run may begin, in milliseconds. */
export interface Times {
  readonly ticks: readonly number[];
  /** The most that a timer has to wait for a tick, or that a tick takes. */
  readonly delay: number;
}

/** Collects what one run says of time, and then finds the earliest times that fit it. Moments are numbered from 0. */
export class Schedule {
  private moment = 0;
  private readonly orders: Order[] = [];
  /** By clock: the moment of its last start. */
  private readonly starts = new Map<number, number>();
  private readonly ticks: number[] = [];
  /** Where `after` is more than the gap later, the tree is late. */
  private readonly prompts: Order[] = [];

  start(id: number): void {
    this.starts.set(id, this.moment);
  }

  elapse(): void {
    this.orders.push({ before: this.moment, after: ++this.moment, gap: 0 });
  }

  private startOf(id: number | undefined): number {
    return id === undefined ? this.moment : (this.starts.get(id) ?? 0);
  }

  limit(a: number | undefined, b: number | undefined, lead: number): void {
    this.orders.push({ before: this.startOf(b), after: this.startOf(a), gap: -lead });
  }

  beginTick(timers: readonly { readonly id: number; readonly length: number }[]): void {
    this.ticks.push(this.moment);
    for (const { id, length } of timers)
      this.prompts.push({ before: this.startOf(id), after: this.moment, gap: length });
  }

  endTick(): void {
    this.prompts.push({ before: this.ticks.at(-1) as number, after: this.moment, gap: 0 });
  }

  solve(): Times {
    const times = new Array<number>(this.moment + 1).fill(0);
    const push = ({ before, after, gap }: Order): boolean => {
      if (times[after] >= times[before] + gap) return false;
      times[after] = times[before] + gap;
      return true;
    };
    // A limit on the gaps between ticks pushes earlier moments later, so passes go both ways.
    for (let pass = 0; pass <= this.moment && this.orders.reverse().filter(push).length > 0; ) pass++;
    const delay = this.prompts.reduce(
      (most, { before, after, gap }) => Math.max(most, times[after] - times[before] - gap),
      0,
    );
    return { ticks: this.ticks.map((moment) => times[moment] / 1000), delay: delay / 1000 };
  }
}
