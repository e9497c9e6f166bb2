import { codeOf, STATUSES } from "../model/status.ts";
import type { Tree } from "../run/tree.ts";
import { type TreeEvent, watchEvents } from "./events.ts";
import { type Outline, outlineOf } from "./outline.ts";

// A plain transition is one integer: its uid, then three bits each of `from` and `to`. With uid 0 it is a tick's end.
const UID_SHIFT = 6;
const FIRST_CAPACITY = 1024;

/** A tree's outline and what the tree did, in order. Every kind of log opens as one. A plain event takes 20 bytes. */
export class Recording {
  readonly outline: Outline;
  /** When it began, in milliseconds since 1970. */
  readonly startedAt: number;
  /** Its file ended in the middle of a record, as after a kill. */
  cutOff = false;
  private count = 0;
  /** The packed event or, if negative, the complement of its index in `detailed`. */
  private codes = new Int32Array(FIRST_CAPACITY);
  private ticks = new Float64Array(FIRST_CAPACITY);
  private times = new Float64Array(FIRST_CAPACITY);
  private readonly detailed: TreeEvent[] = [];

  constructor(outline: Outline, startedAt = Date.now()) {
    this.outline = outline;
    this.startedAt = startedAt;
  }

  /** The number of events. */
  get length(): number {
    return this.count;
  }

  append(event: TreeEvent): void {
    if (this.count === this.codes.length) this.grow();
    const index = this.count++;
    this.ticks[index] = event.tick;
    this.times[index] = event.time;
    if (event.type === "tick") this.codes[index] = codeOf(event.status);
    else if (event.type === "transition" && event.halt === undefined && event.reason === undefined) {
      this.codes[index] = (event.uid << UID_SHIFT) | (codeOf(event.from) << 3) | codeOf(event.to);
    } else this.codes[index] = ~(this.detailed.push(event) - 1);
  }

  /** The event at `index`, which is from 0 and below `length`. */
  at(index: number): TreeEvent {
    if (!(index >= 0 && index < this.count)) throw new RangeError(`There is no event ${index} among ${this.count}.`);
    const code = this.codes[index];
    if (code < 0) return this.detailed[~code];
    const tick = this.ticks[index];
    const time = this.times[index];
    const uid = code >> UID_SHIFT;
    const to = STATUSES[code & 7];
    if (uid === 0) return { type: "tick", tick, time, status: to };
    return { type: "transition", tick, time, uid, from: STATUSES[(code >> 3) & 7], to };
  }

  *[Symbol.iterator](): Generator<TreeEvent> {
    for (let index = 0; index < this.count; index++) yield this.at(index);
  }

  private grow(): void {
    const { codes, ticks, times } = this;
    this.codes = new Int32Array(codes.length * 2);
    this.ticks = new Float64Array(codes.length * 2);
    this.times = new Float64Array(codes.length * 2);
    this.codes.set(codes);
    this.ticks.set(ticks);
    this.times.set(times);
  }
}

/** Records a tree in memory until `stop` is called. The recording grows without bound, so a long run needs a file. */
export function record(tree: Tree): { readonly recording: Recording; readonly stop: () => void } {
  const recording = new Recording(outlineOf(tree.blueprint));
  return { recording, stop: watchEvents(tree, (event) => recording.append(event)) };
}
