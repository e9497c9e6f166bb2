import type { EventEncoder } from "../../observe/event-encoder.ts";
import type { Entry } from "../../observe/exact/entries.ts";
import { isCueStep } from "../../observe/exact/entries.ts";
import type { ScopeTable } from "../../observe/scope-table.ts";
import type { RingWriter } from "./byte-ring.ts";

// Events on their way from a tree to the thread that writes its log. They stay as the journal has them, as far as they
// can, since making a file's text costs several times what a tick does. Both ends are of one build and one process.
//
// A record starts with an integer: a step, which is all of it, or one of these.
/** The tick and the time of what follows, as doubles. */
const MOMENT = -1;
/** A note's number, and the double that takes the place of its number, if it has one. */
const REPEAT = -2;
/** After its length: a piece of the JSON of the next event, which is too long for one record. Length 0 drops those. */
const PIECE = -3;
/** JSON, after its length: an event; or the next note, which is an event that later ones differ from only in numbers. */
const EVENT = -4;
const NOTE = -5;
/** The notes are forgotten. */
const FORGET = -6;

const MOST_NOTES = 4096;
const LONGEST_NOTED_TEXT = 200;
/** In characters, of which a record holds at least so many. */
const LONGEST_PIECE = 2 ** 16;

const hasText = (kind: number): boolean => kind === EVENT || kind === NOTE || kind === PIECE;

/** Whether JSON holds it exactly. */
const isPlainNumber = (detail: unknown): detail is number =>
  typeof detail === "number" && detail - detail === 0 && (detail !== 0 || 1 / detail > 0);

/** Whether a detail that comes again means the same. The cause of a halt never changes, but other objects may. */
function canNote(step: number, detail: unknown): boolean {
  if (typeof detail === "string") return detail.length <= LONGEST_NOTED_TEXT;
  return typeof detail !== "object" || detail === null || !isCueStep(step);
}

/** The bytes of a record after its first integer. */
function sizeOf(kind: number, textBytes: number): number {
  if (hasText(kind)) return 4 + textBytes;
  if (kind === MOMENT) return 16;
  return kind === FORGET ? 0 : 12;
}

export class WireWriter {
  private readonly ring: RingWriter;
  private readonly scopes: ScopeTable;
  private tick = -1;
  private time = -1;
  /** By step, the number of its note: for any number as its detail, and for each other detail. */
  private readonly notes = new Map<number, { number: number | undefined; readonly others: Map<unknown, number> }>();
  private noteCount = 0;

  constructor(ring: RingWriter, scopes: ScopeTable) {
    this.ring = ring;
    this.scopes = scopes;
  }

  steps(steps: Int32Array, start: number, end: number, tick: number, time: number): void {
    const { ring } = this;
    const { view } = ring;
    let offset = this.moveTo(tick, time);
    for (let at = start; at < end; at++, offset += 4) view.setInt32(offset, steps[at], true);
    ring.commitTo(offset);
  }

  /** Writes an entry of the journal, if it is like one that `note` was given. */
  repeat(step: number, detail: unknown, tick: number, time: number): boolean {
    const notes = this.notes.get(step);
    const isNumber = isPlainNumber(detail);
    const note = isNumber ? notes?.number : canNote(step, detail) ? notes?.others.get(detail) : undefined;
    if (note === undefined) return false;
    const { view } = this.ring;
    const offset = this.begin(REPEAT, tick, time);
    view.setInt32(offset, note, true);
    view.setFloat64(offset + 4, isNumber ? detail : 0, true);
    this.ring.commitTo(offset + 12);
    return true;
  }

  /** Writes the event of a journal's entry. Says whether there was room for it. */
  note(event: Entry, step: number, detail: unknown): boolean {
    if (!canNote(step, detail)) return this.event(event);
    if (this.noteCount === MOST_NOTES) {
      this.notes.clear();
      this.noteCount = 0;
      this.ring.commitTo(this.begin(FORGET, this.tick, this.time));
    }
    if (!this.event(event, NOTE)) return false;
    const notes = this.notes.get(step) ?? { number: undefined, others: new Map() };
    this.notes.set(step, notes);
    if (isPlainNumber(detail)) notes.number = this.noteCount++;
    else notes.others.set(detail, this.noteCount++);
    return true;
  }

  event(event: Entry, kind = EVENT): boolean {
    const json = JSON.stringify(this.scopes.shortenIn(event));
    let start = 0;
    while (json.length - start > LONGEST_PIECE) {
      // A piece ends between two characters, never within one.
      const end = start + LONGEST_PIECE - (/[\ud800-\udbff]/.test(json[start + LONGEST_PIECE - 1]) ? 1 : 0);
      this.text(PIECE, json.slice(start, end));
      start = end;
      if (this.ring.hasRoom()) continue;
      this.text(PIECE, "");
      return false;
    }
    this.text(kind, start === 0 ? json : json.slice(start));
    return true;
  }

  private text(kind: number, text: string): void {
    const { ring } = this;
    const length = ring.putText(ring.offset + 8, text);
    ring.view.setInt32(ring.offset, kind, true);
    ring.view.setInt32(ring.offset + 4, length, true);
    ring.commitTo(ring.offset + 8 + length);
  }

  private begin(kind: number, tick: number, time: number): number {
    const offset = this.moveTo(tick, time);
    this.ring.view.setInt32(offset, kind, true);
    return offset + 4;
  }

  /** Gives the offset of the next record, which is of this moment. */
  private moveTo(tick: number, time: number): number {
    const { view } = this.ring;
    let { offset } = this.ring;
    if (tick !== this.tick || time !== this.time) {
      view.setInt32(offset, MOMENT, true);
      view.setFloat64(offset + 4, tick, true);
      view.setFloat64(offset + 12, time, true);
      offset += 20;
      this.tick = tick;
      this.time = time;
    }
    return offset;
  }
}

export class WireReader {
  private readonly encoder: EventEncoder;
  private readonly scopes: ScopeTable;
  /** The start of a record that is not whole yet. */
  private rest = Buffer.alloc(0);
  private tick = 0;
  private time = 0;
  private notes: Entry[] = [];
  private pieces = "";

  constructor(encoder: EventEncoder, scopes: ScopeTable) {
    this.encoder = encoder;
    this.scopes = scopes;
  }

  take(piece: Uint8Array): void {
    const { encoder, rest } = this;
    const bytes =
      rest.length === 0 ? Buffer.from(piece.buffer, piece.byteOffset, piece.length) : Buffer.concat([rest, piece]);
    const { length } = bytes;
    const view = new DataView(bytes.buffer, bytes.byteOffset, length);
    let at = 0;
    while (at + 4 <= length) {
      const kind = view.getInt32(at, true);
      if (kind >= 0) {
        encoder.step(kind, this.tick, this.time);
        at += 4;
        continue;
      }
      const isText = hasText(kind);
      if (isText && at + 8 > length) break;
      const size = sizeOf(kind, isText ? view.getInt32(at + 4, true) : 0);
      if (at + 4 + size > length) break;
      at += 4;
      if (kind === MOMENT) {
        this.tick = view.getFloat64(at, true);
        this.time = view.getFloat64(at + 8, true);
      } else if (isText) this.readText(bytes.toString("utf8", at + 4, at + size), kind);
      else if (kind === FORGET) this.notes = [];
      else encoder.repeat(this.notes[view.getInt32(at, true)], view.getFloat64(at + 4, true), this.tick, this.time);
      at += size;
    }
    // A copy, since the piece is written over.
    this.rest = Buffer.from(bytes.subarray(at));
    encoder.catchUp();
  }

  private readText(text: string, kind: number): void {
    const json = this.pieces + text;
    this.pieces = kind === PIECE && text !== "" ? json : "";
    if (kind === PIECE) return;
    const event: Entry = this.scopes.expandIn(JSON.parse(json));
    if (kind === NOTE) this.notes.push(event);
    this.encoder.event(event);
  }
}
