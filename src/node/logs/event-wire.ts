import { WRITE } from "../../engine/probe.ts";
import { changeOf } from "../../model/status.ts";
import type { EventEncoder } from "../../observe/event-encoder.ts";
import type { TreeEvent } from "../../observe/events.ts";
import type { ScopeTable } from "../../observe/scope-table.ts";
import type { RingWriter } from "./byte-ring.ts";

// Events on their way from a tree to the thread that writes its log. They stay as the journal has them, as far as they
// can, since making a file's text costs several times what a tick does. Both ends are of one build and one process.
//
// A record starts with an integer: the number of the steps that follow, or one of these.
/** The tick and the time of what follows, as doubles. */
const MOMENT = -1;
/** A note's number, and the double that was written to the entry which it names. */
const NUMBER = -2;
/** A note's number, and the step that it explains. */
const EXPLAINED = -3;
/** JSON, after its length: an event; or the next note, which is an event that later ones differ from only in numbers. */
const EVENT = -4;
const NOTE = -5;
/** The notes are forgotten. */
const FORGET = -6;

const MOST_NOTES = 4096;

/** The bytes of a record after its first integer. */
function sizeOf(kind: number, textBytes: number): number {
  if (kind > 0) return 4 * kind;
  if (kind === EVENT || kind === NOTE) return 4 + textBytes;
  if (kind === MOMENT) return 16;
  return kind === FORGET ? 0 : 12;
}

export class WireWriter {
  private readonly ring: RingWriter;
  private readonly scopes: ScopeTable;
  private tick = -1;
  private time = -1;
  /** By slot, reason or cause: the number of its note. */
  private readonly notes = new Map<unknown, number>();

  constructor(ring: RingWriter, scopes: ScopeTable) {
    this.ring = ring;
    this.scopes = scopes;
  }

  steps(steps: Int32Array, start: number, end: number, tick: number, time: number): void {
    const { view } = this.ring;
    let offset = this.begin(end - start, tick, time);
    for (let at = start; at < end; at++, offset += 4) view.setInt32(offset, steps[at], true);
    this.ring.commitTo(offset);
  }

  /** Writes an entry of the journal, if it is like one that `note` was given. */
  repeat(step: number, detail: unknown, tick: number, time: number): boolean {
    const isWrite = changeOf(step) === WRITE;
    const note = isWrite && !Number.isFinite(detail) ? undefined : this.notes.get(isWrite ? step : detail);
    if (note === undefined) return false;
    const { view } = this.ring;
    const offset = this.begin(isWrite ? NUMBER : EXPLAINED, tick, time);
    view.setInt32(offset, note, true);
    view.setFloat64(offset + 4, isWrite ? (detail as number) : step, true);
    this.ring.commitTo(offset + 12);
    return true;
  }

  /** Writes the event of a journal's entry. Says whether it fitted in a record. */
  note(event: TreeEvent, step: number, detail: unknown): boolean {
    if (event.type === "write" && typeof event.value !== "number") return this.event(event);
    if (this.notes.size === MOST_NOTES) {
      this.notes.clear();
      this.ring.commitTo(this.begin(FORGET, this.tick, this.time));
    }
    const fits = this.event(event, NOTE);
    if (fits) this.notes.set(event.type === "write" ? step : detail, this.notes.size);
    return fits;
  }

  event(event: TreeEvent, kind = EVENT): boolean {
    const { ring } = this;
    const length = ring.putText(ring.offset + 8, JSON.stringify(this.scopes.shortenIn(event)));
    if (length < 0) return false;
    ring.view.setInt32(ring.offset, kind, true);
    ring.view.setInt32(ring.offset + 4, length, true);
    ring.commitTo(ring.offset + 8 + length);
    return true;
  }

  private begin(kind: number, tick: number, time: number): number {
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
    view.setInt32(offset, kind, true);
    return offset + 4;
  }
}

export class WireReader {
  private readonly encoder: EventEncoder;
  private readonly scopes: ScopeTable;
  /** The start of a record that is not whole yet. */
  private rest = Buffer.alloc(0);
  private tick = 0;
  private time = 0;
  private notes: TreeEvent[] = [];

  constructor(encoder: EventEncoder, scopes: ScopeTable) {
    this.encoder = encoder;
    this.scopes = scopes;
  }

  take(piece: Uint8Array): void {
    const bytes = Buffer.concat([this.rest, piece]);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = 0;
    while (at + 4 <= bytes.length) {
      const kind = view.getInt32(at, true);
      const isText = kind === EVENT || kind === NOTE;
      if (isText && at + 8 > bytes.length) break;
      const size = sizeOf(kind, isText ? view.getInt32(at + 4, true) : 0);
      if (at + 4 + size > bytes.length) break;
      at += 4;
      if (kind > 0) {
        for (let next = at; next < at + size; next += 4)
          this.encoder.step(view.getInt32(next, true), this.tick, this.time);
      } else if (kind === MOMENT) {
        this.tick = view.getFloat64(at, true);
        this.time = view.getFloat64(at + 8, true);
      } else if (isText) this.readEvent(JSON.parse(bytes.toString("utf8", at + 4, at + size)), kind);
      else if (kind === FORGET) this.notes = [];
      else
        this.encoder.repeat(this.notes[view.getInt32(at, true)], view.getFloat64(at + 4, true), this.tick, this.time);
      at += size;
    }
    this.rest = bytes.subarray(at);
  }

  private readEvent(stored: TreeEvent, kind: number): void {
    const event = this.scopes.expandIn(stored);
    if (kind === NOTE) this.notes.push(event);
    this.encoder.event(event);
  }
}
