import type { Cut } from "./keeper.ts";

const BLOCK_BYTES = 2 ** 14;
/** About what a stretch takes besides its text and blocks. */
const STRETCH_BYTES = 256;

/** The wire from one cut to the next. All blocks but the last are full. */
interface Stretch {
  readonly cut: Cut;
  /** The time of the cut, counted through all swaps. */
  readonly time: number;
  readonly blocks: Uint8Array[];
  length: number;
}

const weightOf = ({ cut, blocks }: Stretch): number => STRETCH_BYTES + cut.size + blocks.length * BLOCK_BYTES;

/** The latest of the wire, back to a cut. */
export class Window {
  /** While somebody holds the `contents`, no block is used again. */
  isShared = false;
  private readonly keepMs: number;
  private readonly maxBytes: number;
  private readonly stretches: Stretch[] = [];
  private readonly spares: Uint8Array[] = [];
  private weight = 0;

  constructor(keepMs: number, maxBytes: number) {
    this.keepMs = keepMs;
    this.maxBytes = maxBytes;
  }

  cut(cut: Cut, time: number): void {
    const stretch = { cut, time, blocks: [], length: 0 };
    this.stretches.push(stretch);
    this.weight += weightOf(stretch);
    this.forget(time);
  }

  take(bytes: Uint8Array): void {
    const last = this.stretches.at(-1) as Stretch;
    for (let at = 0; at < bytes.length; ) {
      const offset = last.length % BLOCK_BYTES;
      if (offset === 0) {
        this.weight += BLOCK_BYTES;
        this.forget(-Infinity);
        last.blocks.push(this.spares.pop() ?? new Uint8Array(BLOCK_BYTES));
      }
      const piece = bytes.subarray(at, at + BLOCK_BYTES - offset);
      (last.blocks.at(-1) as Uint8Array).set(piece, offset);
      last.length += piece.length;
      at += piece.length;
    }
  }

  /** What it holds at this time, beginning with a cut. */
  contents(time: number): (Cut | Uint8Array)[] {
    this.forget(time);
    return this.stretches.flatMap(({ cut, blocks, length }) => [
      cut,
      ...blocks.map((block, index) => block.subarray(0, length - index * BLOCK_BYTES)),
    ]);
  }

  /** The stretch before the last cut stays whatever its size, or a huge blackboard would leave no events at all. */
  private forget(time: number): void {
    const { stretches } = this;
    const isTooOld = () => stretches.length > 1 && stretches[1].time < time - this.keepMs;
    while ((this.weight > this.maxBytes && stretches.length > 2) || isTooOld()) {
      const oldest = stretches.shift() as Stretch;
      this.weight -= weightOf(oldest);
      if (!this.isShared) for (const block of oldest.blocks) this.spares.push(block);
    }
  }
}
