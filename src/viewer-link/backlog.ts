/** How many stretches between summaries the server keeps. A page may gather twice as many before it starts over. */
const KEPT_STRETCHES = 6;

interface Batch {
  readonly bytes: Uint8Array;
  /** It says how the tree stood, for a reader that has none of the batches before it. */
  readonly isSummary: boolean;
}

/** Where a page stands in a backlog. */
export interface Place {
  next: number;
  stretches: number;
}

/** The recent batches of one tree, for every page that shows it. */
export class Backlog {
  private readonly batches: Batch[] = [];
  /** How many batches were forgotten. */
  private first = 0;
  private summaries = 0;

  get hasDropped(): boolean {
    return this.first > 0;
  }

  add(batch: Batch): void {
    this.batches.push(batch);
    if (!batch.isSummary || ++this.summaries < KEPT_STRETCHES) return;
    const oldest = this.batches.findIndex(({ isSummary }, index) => isSummary && index > 0);
    this.first += this.batches.splice(0, oldest).length;
    this.summaries--;
  }

  /** Whether a page can go on from `place`: it has missed nothing, and has not gathered too much. */
  continues(place: Place): boolean {
    return place.next >= this.first && place.stretches <= 2 * KEPT_STRETCHES;
  }

  /** All that is kept, and the place after it. */
  readAll(): { readonly place: Place; readonly batches: Uint8Array[] } {
    const place = { next: this.first, stretches: 0 };
    const summary = this.hasDropped ? [this.batches[0].bytes] : [];
    return { place, batches: [...summary, ...this.readOn(place)] };
  }

  /** The batches after `place`, which is moved to the end. */
  readOn(place: Place): Uint8Array[] {
    const unread = this.batches.slice(place.next - this.first);
    const events = unread.filter(({ isSummary }) => !isSummary);
    place.next += unread.length;
    place.stretches += unread.length - events.length;
    return events.map(({ bytes }) => bytes);
  }
}
