import type { Tree } from "../run/tree.ts";
import { packEvent, type TreeEvent, unpackEvent } from "./events.ts";
import { type Setup, setupOf } from "./exact/setup.ts";
import { sourceOf, type TreeSource } from "./exact/tree-source.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type WatchOptions, watchEvents } from "./watch.ts";

const FIRST_CAPACITY = 1024;

/** A tree's outline and what the tree did, in order. Every kind of log opens as one. A plain event takes 20 bytes. */
export class Recording {
  readonly outline: Outline;
  /** When it began, in milliseconds since 1970; 0 for a `.jsonl`, which does not say. */
  readonly startedAt: number;
  /** Its end may be missing: its file stops within a record, or its logger was killed or is still writing. */
  cutOff = false;
  /** If it is cut off or damaged: a sentence that says where it ends. */
  ending: string | undefined;
  /** What a replay builds the tree from. Only `record` and a `.twlog` of version 2 have these two. */
  source: TreeSource | undefined;
  setup: Setup | undefined;
  private count = 0;
  /** The event as a step or, if negative, the complement of its index in `detailed`. */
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

  /** The time of day at a moment of the recording, in milliseconds since 1970. It allows for pauses and virtual clocks. */
  wallClockAt({ time }: Pick<TreeEvent, "tick" | "time">): number {
    return this.startedAt + time;
  }

  append(event: TreeEvent): void {
    if (this.count === this.codes.length) this.grow();
    const index = this.count++;
    this.ticks[index] = event.tick;
    this.times[index] = event.time;
    const step = packEvent(event);
    this.codes[index] = step >= 0 ? step : ~(this.detailed.push(event) - 1);
  }

  /** The event at `index`, which is from 0 and below `length`. */
  at(index: number): TreeEvent {
    if (!(index >= 0 && index < this.count)) throw new RangeError(`There is no event ${index} among ${this.count}.`);
    const code = this.codes[index];
    return code < 0 ? this.detailed[~code] : unpackEvent(code, this.ticks[index], this.times[index]);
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
export function record(
  tree: Tree,
  options?: WatchOptions,
): { readonly recording: Recording; readonly stop: () => void } {
  const recording = new Recording(outlineOf(tree.blueprint));
  recording.source = sourceOf(tree.blueprint);
  recording.setup = setupOf(tree);
  return { recording, stop: watchEvents(tree, (event) => recording.append(event), options) };
}
