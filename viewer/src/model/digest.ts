import type { TransitionEvent, TreeEvent } from "../../../src/observe/events.ts";
import type { History } from "./history.ts";

/** Where nobody counts ticks, a node that ends this soon after its start was done in one. */
const INSTANT_MS = 2;

/** A row, for as long as further events may repeat it. */
interface Streak {
  readonly row: number;
  /** What a repeat has in common with it. */
  readonly gist: unknown;
}

const gistOf = ({ to, halt, reason }: TransitionEvent) => {
  const why = halt?.message ?? reason;
  return why === undefined ? to : `${to} ${why}`;
};

/**
 * The rows of a history's list of events, kept up to date as it grows. A result that a node only repeats belongs to the
 * row of the first; so does a write that comes every tick, until a node does something new.
 */
export class Digest {
  /** The index of the first event of each row. */
  readonly rows: number[] = [];
  /** By the index of a row's first event, those of its others. */
  readonly repeats = new Map<number, number[]>();
  private readonly history: History;
  private readonly folds: boolean;
  private next: number;
  /** By `uid`: how many of the node's transitions have been read, and its last row. */
  private readonly read: Int32Array;
  private readonly streaks: (Streak | undefined)[];
  private readonly writes = new Map<string, number>();
  /** How often each entry has been written in the tick that is being read. */
  private readonly turns = new Map<string, number>();

  constructor(history: History, folds: boolean) {
    this.history = history;
    this.folds = folds;
    this.next = 0;
    this.read = new Int32Array(history.tracks.length);
    this.streaks = new Array(history.tracks.length);
  }

  catchUp(): void {
    const { history } = this;
    for (; this.next < history.length; this.next++) {
      const event = history.at(this.next);
      if (event.type === "transition") this.read[event.uid]++;
      if (event.type === "tick") {
        if (this.turns.size > 0) this.turns.clear();
      } else if (this.next >= history.start && !this.isInstantStart(event)) this.add(this.next, event);
    }
  }

  /** A start says nothing when the node's result follows at once. */
  private isInstantStart(event: TreeEvent): boolean {
    if (event.type !== "transition" || event.to !== "RUNNING") return false;
    const { history } = this;
    const track = history.tracks[event.uid];
    const after = this.read[event.uid];
    if (track === undefined || after >= track.marks.length || track.marks[after] === "halted") return false;
    return track.places[after] - track.places[after - 1] < (history.hasTicks ? 1 : INSTANT_MS);
  }

  private add(index: number, event: TreeEvent): void {
    const row = this.folds ? this.rowFor(index, event) : index;
    if (row === index) this.rows.push(index);
    else if (!this.repeats.get(row)?.push(index)) this.repeats.set(row, [index]);
  }

  private rowFor(index: number, event: TreeEvent): number {
    if (event.type === "write") {
      const address = `${event.scope}\0${event.key}`;
      const turn = event.tick > 0 ? (this.turns.get(address) ?? 0) : 0;
      this.turns.set(address, turn + 1);
      const row = this.writes.get(`${turn} ${address}`) ?? index;
      this.writes.set(`${turn} ${address}`, row);
      return row;
    }
    if (event.type === "transition") {
      const gist = gistOf(event);
      const streak = this.streaks[event.uid];
      if (streak?.gist === gist) return streak.row;
      this.streaks[event.uid] = { row: index, gist };
    }
    if (this.writes.size > 0) this.writes.clear();
    return index;
  }
}
