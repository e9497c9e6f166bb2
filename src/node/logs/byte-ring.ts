// A queue of bytes from one thread to another, in shared memory. Nothing here waits for the other end.
// `written` and `taken` count bytes and wrap at 32 bits; the byte at count `origin` is at the start of the ring.

const WRITTEN = 0;
const TAKEN = 1;
const ORIGIN = 2;
const COUNTERS_BYTES = 64;
/** A record is written in one piece, past the ring's end if need be, and that part is then moved to the start. */
const LARGEST_RECORD = 2 ** 18;
/** The writer looks at the reader's counter once in so many bytes. */
const STRIDE = 2 ** 14;
/** The reader takes so many bytes at a time. */
const PIECE = 2 ** 16;
/** The reader is far behind with so much to take, all of which a kill would lose. */
const FAR_BEHIND = 8 * PIECE;

/** The capacity is a power of two, so that it divides the range of the counters. */
export function createRing(leastBytes: number): SharedArrayBuffer {
  const capacity = 2 ** Math.ceil(Math.log2(Math.max(leastBytes, 4 * LARGEST_RECORD)));
  return new SharedArrayBuffer(COUNTERS_BYTES + capacity + LARGEST_RECORD);
}

class RingEnd {
  protected readonly counters: Int32Array;
  protected readonly bytes: Buffer;
  protected readonly capacity: number;

  constructor(memory: SharedArrayBuffer) {
    this.counters = new Int32Array(memory, 0, 3);
    this.bytes = Buffer.from(memory, COUNTERS_BYTES);
    this.capacity = this.bytes.length - LARGEST_RECORD;
  }

  /** How many bytes wait to be taken. */
  get backlog(): number {
    return (Atomics.load(this.counters, WRITTEN) - Atomics.load(this.counters, TAKEN)) | 0;
  }
}

export class RingWriter extends RingEnd {
  /** A record goes into `view` at `offset`, and is then committed. */
  readonly view = new DataView(this.bytes.buffer, COUNTERS_BYTES);
  offset = 0;
  /** How many bytes have been written. It wraps. */
  position = 0;
  /** How many more bytes may be written before the room has to be measured again. */
  private credit = 0;
  /** Kept free for the last records of a log, which say what it has lost. */
  private reserve = LARGEST_RECORD;

  private urgeReader = (_isFarBehind: boolean): void => {};

  /** Begins a log. `urgeReader` is called once in a stride, while the reader has enough to do. */
  begin(urgeReader: (isFarBehind: boolean) => void): void {
    this.urgeReader = urgeReader;
    this.closeReserve();
  }

  /** Whether any one record would fit. */
  hasRoom(): boolean {
    return this.credit > 0 || this.measureRoom();
  }

  private measureRoom(): boolean {
    const { backlog } = this;
    // Starting over whenever the ring is empty keeps most of its pages untouched, and so out of memory.
    if (backlog === 0) {
      this.offset = 0;
      Atomics.store(this.counters, ORIGIN, this.position);
    }
    const room = this.capacity - backlog - this.reserve - LARGEST_RECORD;
    if (backlog > PIECE) this.urgeReader(backlog > Math.min(room, FAR_BEHIND));
    this.credit = Math.min(room, STRIDE);
    return this.credit > 0;
  }

  get isMostlyEmpty(): boolean {
    return this.backlog <= this.capacity / 4;
  }

  openReserve(): void {
    this.reserve = 0;
  }

  closeReserve(): void {
    this.reserve = LARGEST_RECORD;
    this.credit = 0;
  }

  /** Commits the record that was written from `offset` up to `end`. */
  commitTo(end: number): void {
    const length = end - this.offset;
    this.offset = end;
    if (end >= this.capacity) this.wrap();
    this.credit -= length;
    this.position = (this.position + length) | 0;
    Atomics.store(this.counters, WRITTEN, this.position);
  }

  private wrap(): void {
    this.bytes.copyWithin(0, this.capacity, this.offset);
    this.offset -= this.capacity;
  }

  /** Writes text within a record. Gives its length in bytes, or -1 if it is too large for one. */
  putText(offset: number, text: string): number {
    const room = LARGEST_RECORD - (offset - this.offset);
    return text.length * 3 > room && Buffer.byteLength(text) > room ? -1 : this.bytes.write(text, offset);
  }
}

export class RingReader extends RingEnd {
  /** How many bytes have been taken. It wraps. */
  get position(): number {
    return Atomics.load(this.counters, TAKEN);
  }

  /** Hands `consume` all that waits, in pieces. It returns how many bytes it took, and may throw to take none. */
  drain(consume: (bytes: Buffer) => number): void {
    for (let left = this.backlog; left > 0; ) {
      const start = (this.position - Atomics.load(this.counters, ORIGIN)) & (this.capacity - 1);
      const taken = consume(this.bytes.subarray(start, Math.min(start + left, start + PIECE, this.capacity)));
      Atomics.add(this.counters, TAKEN, taken);
      left -= taken;
    }
  }
}
