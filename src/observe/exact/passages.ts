import { cues } from "../../engine/probe.ts";
import { changeOf } from "../../model/status.ts";
import type { Moment } from "../events.ts";
import { type Cue, type Entry, hasNumber, isCueStep, isEvent, repeatEntry, unpackEntry } from "./entries.ts";
import type { PackedSink } from "./packer.ts";
import type { Setup } from "./setup.ts";

export interface Pattern {
  readonly items: readonly number[];
  readonly eventCount: number;
  readonly numberCount: number;
  /** It has a setup, or the time of day. */
  readonly hasAnchor: boolean;
}

/** The time of day at one moment. */
export interface Anchor extends Moment {
  readonly wall: number;
}

/** A list of numbers that grows. */
class Column<Cells extends Float64Array | Uint32Array> {
  cells: Cells;
  length = 0;
  private readonly Cells: new (
    length: number,
  ) => Cells;

  constructor(Cells: new (length: number) => Cells) {
    this.Cells = Cells;
    this.cells = new Cells(64);
  }

  push(value: number): void {
    if (this.length === this.cells.length) {
      const { cells } = this;
      this.cells = new this.Cells(cells.length * 2);
      this.cells.set(cells);
    }
    this.cells[this.length++] = value;
  }
}

const isAnchor = (note: Entry) => note.type === "setup" || (note.type === "cue" && changeOf(note.step) === cues.WALL);

/** The entries of a recording in memory, as packer.ts describes them. */
export class Passages implements PackedSink {
  readonly notes: Entry[] = [];
  readonly patterns: Pattern[] = [];
  // By passage.
  readonly patternOf = new Column(Uint32Array);
  readonly ticks = new Column(Float64Array);
  readonly times = new Column(Float64Array);
  readonly firstEvent = new Column(Uint32Array);
  readonly firstNumber = new Column(Uint32Array);
  readonly numbers = new Column(Float64Array);
  eventCount = 0;
  readonly anchors: Anchor[] = [];
  setup: Setup | undefined;

  addNote(note: Entry): number {
    if (note.type === "setup") this.setup ??= note.setup;
    return this.notes.push(note) - 1;
  }

  addPattern(items: readonly number[]): number {
    const pattern = { items, eventCount: 0, numberCount: 0, hasAnchor: false };
    for (const item of items) {
      if (this.isEvent(item)) pattern.eventCount++;
      if (item < 0 && hasNumber(this.notes[~item])) pattern.numberCount++;
      pattern.hasAnchor ||= item < 0 && isAnchor(this.notes[~item]);
    }
    return this.patterns.push(pattern) - 1;
  }

  addPassage(pattern: number, tick: number, time: number, numbers: ArrayLike<number>, start: number, end: number) {
    this.patternOf.push(pattern);
    this.ticks.push(tick);
    this.times.push(time);
    this.firstEvent.push(this.eventCount);
    this.firstNumber.push(this.numbers.length);
    for (let at = start; at < end; at++) this.numbers.push(numbers[at]);
    this.eventCount += this.patterns[pattern].eventCount;
    if (this.patterns[pattern].hasAnchor) this.addAnchors();
  }

  isEvent(item: number): boolean {
    return item < 0 ? isEvent(this.notes[~item]) : !isCueStep(item);
  }

  private addAnchors(): void {
    for (const cursor = new Cursor(this, this.patternOf.length - 1); !cursor.isDone; cursor.next()) {
      const { note, tick, time } = cursor;
      if (note === undefined || !isAnchor(note)) continue;
      this.anchors.push({ tick, time, wall: note.type === "setup" ? note.setup.wall : cursor.number });
    }
  }
}

const NO_ITEMS: readonly number[] = [];

/** A place among the entries. It makes no object unless it is asked for `entry`. */
export class Cursor {
  /** The entry here: a step, or the complement of the number of `note`. */
  item = 0;
  note: Entry | undefined = undefined;
  tick = 0;
  time = 0;
  isDone = false;
  passage = 0;
  private readonly passages: Passages;
  private items = NO_ITEMS;
  private at = 0;
  private numberAt = 0;

  constructor(passages: Passages, passage = 0) {
    this.passages = passages;
    this.goTo(passage);
  }

  /** The number that `note` leaves open. */
  get number(): number {
    return this.passages.numbers.cells[this.numberAt];
  }

  /** The value of the cue or the write here, as it is stored. */
  get value(): Cue["value"] {
    const value = (this.note as Cue | undefined)?.value;
    return typeof value === "number" ? this.number : value;
  }

  get entry(): Entry {
    const { note, tick, time } = this;
    return note === undefined ? unpackEntry(this.item, tick, time) : repeatEntry(note, this.number, tick, time);
  }

  goTo(passage: number): void {
    const { passages } = this;
    this.isDone = passage >= passages.patternOf.length;
    this.passage = passage;
    if (this.isDone) return;
    this.items = passages.patterns[passages.patternOf.cells[passage]].items;
    this.tick = passages.ticks.cells[passage];
    this.time = passages.times.cells[passage];
    this.numberAt = passages.firstNumber.cells[passage];
    this.at = 0;
    this.load();
  }

  next(): void {
    if (this.note !== undefined && hasNumber(this.note)) this.numberAt++;
    if (++this.at < this.items.length) this.load();
    else this.goTo(this.passage + 1);
  }

  private load(): void {
    const item = this.items[this.at];
    this.item = item;
    this.note = item < 0 ? this.passages.notes[~item] : undefined;
  }
}
