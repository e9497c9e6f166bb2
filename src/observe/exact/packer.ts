import { subjectOf } from "../../model/status.ts";
import { type Cue, type Entry, hasNumber, isCueStep, packEntry } from "./entries.ts";

// Most ticks do what an earlier one did, so a recording keeps each thing once, and refers to it by its number.
// A note is an entry that no step can hold, without its moment. If its value is a number, that is left open too.
// A pattern is a list of items: steps, and the complements of notes' numbers.
// A passage is all that happened at one moment: a pattern, and the numbers that it leaves open.

/** Takes what a packer makes. Notes and patterns are numbered from 0, in the order in which they come. */
export interface PackedSink {
  addNote(note: Entry): number;
  addPattern(items: readonly number[]): number;
  addPassage(pattern: number, tick: number, time: number, numbers: ArrayLike<number>, start: number, end: number): void;
}

/** A packer forgets what it has seen beyond these, so that its memory is bounded. */
const MOST_NOTES = 2 ** 14;
const MOST_ITEMS = 2 ** 20;
const LONGEST_KEY = 512;
const LONGEST_PASSAGE = 4096;

/** What tells a note from others, unless it is unlikely to come again. */
function keyOf(entry: Entry): string | undefined {
  const { value } = entry as Cue;
  if (entry.type === "setup" || (entry.type === "write" && typeof value === "object" && value !== null)) return;
  const key = JSON.stringify({ ...entry, tick: 0, time: 0, value: hasNumber(entry) ? 0 : value });
  return key.length > LONGEST_KEY ? undefined : key;
}

/** Turns entries into passages. */
export class Packer {
  private readonly sink: PackedSink;
  private readonly notes = new Map<string, number>();
  private readonly repeated = new WeakMap<Entry, number>();
  /** By their hashes. Of two with one hash, the later is kept. */
  private readonly patterns = new Map<number, { readonly items: readonly number[]; readonly number: number }>();
  private itemsKept = 0;
  private readonly items = new Int32Array(LONGEST_PASSAGE);
  private readonly numbers = new Float64Array(LONGEST_PASSAGE);
  private itemCount = 0;
  private numberCount = 0;
  private hash = 0;
  private tick = 0;
  private time = 0;

  constructor(sink: PackedSink) {
    this.sink = sink;
  }

  step(step: number, tick: number, time: number): void {
    this.add(step, tick, time);
    if (subjectOf(step) === 0 && !isCueStep(step)) this.endPassage();
  }

  entry(entry: Entry): void {
    const step = packEntry(entry);
    if (step >= 0) this.step(step, entry.tick, entry.time);
    else this.addNote(this.numberOf(entry), entry, (entry as Cue).value as number, entry.tick, entry.time);
  }

  /** As `entry(repeatEntry(…))`, for an `earlier` that comes again and again. */
  repeat(earlier: Entry, value: number, tick: number, time: number): void {
    let note = this.repeated.get(earlier);
    if (note === undefined) {
      note = this.numberOf(earlier);
      this.repeated.set(earlier, note);
    }
    this.addNote(note, earlier, value, tick, time);
  }

  /** Hands on all that there is. */
  endPassage(): void {
    if (this.itemCount === 0) return;
    this.sink.addPassage(this.findPattern(), this.tick, this.time, this.numbers, 0, this.numberCount);
    this.itemCount = this.numberCount = this.hash = 0;
  }

  private add(item: number, tick: number, time: number): void {
    if (tick !== this.tick || time !== this.time || this.itemCount === LONGEST_PASSAGE) {
      this.endPassage();
      this.tick = tick;
      this.time = time;
    }
    this.items[this.itemCount++] = item;
    this.hash = (Math.imul(this.hash, 0x01000193) + item + 1) | 0;
  }

  private addNote(note: number, entry: Entry, value: number, tick: number, time: number): void {
    this.add(~note, tick, time);
    if (hasNumber(entry)) this.numbers[this.numberCount++] = value;
  }

  private numberOf(entry: Entry): number {
    const key = keyOf(entry);
    const note = (key === undefined ? undefined : this.notes.get(key)) ?? this.sink.addNote(entry);
    if (this.notes.size === MOST_NOTES) this.notes.clear();
    if (key !== undefined) this.notes.set(key, note);
    return note;
  }

  private findPattern(): number {
    const { items, itemCount, patterns } = this;
    const hash = this.hash >> 1;
    const known = patterns.get(hash);
    if (known?.items.length === itemCount) {
      let at = 0;
      while (at < itemCount && known.items[at] === items[at]) at++;
      if (at === itemCount) return known.number;
    }
    this.itemsKept += itemCount + 16;
    if (this.itemsKept > MOST_ITEMS) {
      patterns.clear();
      this.itemsKept = 0;
    }
    const copy = new Array<number>(itemCount);
    for (let at = 0; at < itemCount; at++) copy[at] = items[at];
    const number = this.sink.addPattern(copy);
    patterns.set(hash, { items: copy, number });
    return number;
  }
}
