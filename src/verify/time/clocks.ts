import type { Key } from "../key.ts";
import type { Schedule } from "./schedule.ts";
import { ZERO, Zone } from "./zone.ts";

/** Whole microseconds, since sums of fractions would not repeat exactly. */
export const microseconds = (ms: number): number => Math.round(ms * 1000);

/** The time since something began. */
export interface Clock {
  /** A node's index, or another number that no other clock has. */
  readonly id: number;
  /** The highest reading that anyone asks about, in microseconds. */
  readonly length: number;
  /** The reading from which its timer may be due. */
  readonly least: number;
}

/** The clocks that are running, and what they may read. */
export interface SavedClocks {
  readonly list: readonly Clock[];
  readonly zone: Zone;
}

const NO_CLOCKS: SavedClocks = { list: [], zone: new Zone() };

/** Clocks by their IDs, with what is known of their readings. An ID that is left out stands for 0. */
export class Clocks {
  /** Hears of all that is learnt, to give a run its times. */
  schedule: Schedule | undefined;
  private list: Clock[] = [];
  private zone = new Zone();

  get all(): readonly Clock[] {
    return this.list;
  }

  find(id: number): Clock | undefined {
    return this.list.find((clock) => clock.id === id);
  }

  private place(id: number | undefined): number {
    return id === undefined ? ZERO : this.list.findIndex((clock) => clock.id === id) + 1;
  }

  start(clock: Clock): void {
    const place = this.place(clock.id) || this.list.length + 1;
    this.list[place - 1] = clock;
    this.zone.restart(place);
    this.schedule?.start(clock.id);
  }

  elapse(): void {
    this.zone.elapse();
    this.schedule?.elapse();
  }

  /** Whether clock `a` may be at most `lead` ahead of `b`. */
  allows(a: number | undefined, b: number | undefined, lead: number): boolean {
    return this.zone.allows(this.place(a), this.place(b), lead);
  }

  /** From now on it is known that it is. */
  limit(a: number | undefined, b: number | undefined, lead: number): void {
    this.zone.limit(this.place(a), this.place(b), lead);
    this.schedule?.limit(a, b, lead);
  }

  private placesOf(isKept: (clock: Clock) => boolean): number[] {
    const kept = this.list.filter(isKept).sort((a, b) => a.id - b.id);
    return kept.map(({ id }) => this.place(id));
  }

  /** Stops all the other clocks. */
  keep(isKept: (clock: Clock) => boolean): void {
    const places = this.placesOf(isKept);
    this.zone = this.zone.select(places);
    this.list = places.map((place) => this.list[place - 1]);
  }

  widen(): void {
    this.zone.widen((place) => this.list[place - 1].length);
  }

  write(key: Key, isKept: (clock: Clock) => boolean): void {
    const places = this.placesOf(isKept);
    key.count(places.length);
    for (const place of places) {
      const { id, length, least } = this.list[place - 1];
      key.value(id);
      key.value(length);
      key.value(least);
    }
    key.bounds = places.length === 0 ? undefined : this.zone.boundsOf(places);
  }

  private static copy({ list, zone }: SavedClocks): { list: Clock[]; zone: Zone } {
    return { list: [...list], zone: zone.select(list.map((_, index) => index + 1)) };
  }

  save(): SavedClocks {
    return this.list.length === 0 ? NO_CLOCKS : Clocks.copy({ list: this.list, zone: this.zone });
  }

  restore(saved: SavedClocks): void {
    if (saved.list.length + this.list.length > 0) ({ list: this.list, zone: this.zone } = Clocks.copy(saved));
  }
}
