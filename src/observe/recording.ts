import { countPassing } from "../model/collections.ts";
import { SKIPPED } from "../model/status.ts";
import type { Tree } from "../run/tree.ts";
import { acrossSwaps } from "./across-swaps.ts";
import type { Moment, TreeEvent } from "./events.ts";
import { Packer } from "./exact/packer.ts";
import { Cursor, Passages } from "./exact/passages.ts";
import type { Setup } from "./exact/setup.ts";
import { sourceOf, type TreeSource } from "./exact/tree-source.ts";
import { watchExactly } from "./exact/watch-exactly.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { type WatchOptions, watchEvents } from "./watch.ts";

/** The last index below `count` that passes a test which all before it pass too; or 0. */
function lastPassing(count: number, test: (index: number) => boolean): number {
  return Math.max(countPassing(count, test) - 1, 0);
}

/** A tree's outline and what the tree did, in order. Every kind of log opens as one. A tick like an earlier one takes 28 bytes. */
export class Recording {
  readonly outline: Outline;
  /** When it began, in milliseconds since 1970; 0 for a `.jsonl`, which does not say. */
  readonly startedAt: number;
  /** Its end may be missing: its file stops within a record or is damaged, or its logger was killed or is still writing. */
  cutOff = false;
  /** If it is: a sentence that says where it ends, and why. */
  ending: string | undefined;
  /** What a replay builds the tree from. Only `record` and a `.twlog` of version 2 have it. */
  source: TreeSource | undefined;
  /** @internal */
  readonly packer: Packer;
  private readonly packed = new Passages();
  /** Where `at` last was. */
  private place: { readonly cursor: Cursor; index: number } | undefined;

  constructor(outline: Outline, startedAt = Date.now()) {
    this.outline = outline;
    this.startedAt = startedAt;
    this.packer = new Packer(this.packed);
  }

  /** The number of events. */
  get length(): number {
    return this.passages.eventCount;
  }

  /** The tree's options, and how it stood at the start. Only what has a `source` has it. */
  get setup(): Setup | undefined {
    return this.packed.setup;
  }

  /** @internal All its entries, those that only a replay needs too. */
  get passages(): Passages {
    this.packer.endPassage();
    return this.packed;
  }

  /** @internal It lacks its end, for this reason. */
  cutHere(flaw = "it was cut off or is still being written"): void {
    const last = this.length === 0 ? undefined : this.at(this.length - 1);
    const tick = last?.tick ? `${last.type === "tick" ? "after" : "in"} tick ${last.tick}, ` : "";
    const place = last === undefined ? "before its first event" : `${tick}at ${(last.time / 1000).toFixed(3)} s`;
    this.cutOff = true;
    this.ending = `The recording ends ${place}, since ${flaw}.`;
  }

  /** The time of day at a moment of the recording, in milliseconds since 1970. It allows for pauses and virtual clocks. */
  wallClockAt({ tick, time }: Moment): number {
    const { anchors, setup } = this.passages;
    const isBefore = (index: number) => (anchors[index].time - time || anchors[index].tick - tick) <= 0;
    const anchor = anchors[lastPassing(anchors.length, isBefore)];
    if (anchor === undefined) return this.startedAt + time;
    return setup?.clock === "own" ? anchor.wall : anchor.wall + time - anchor.time;
  }

  append(event: TreeEvent): void {
    this.packer.entry(event);
  }

  /** The event at `index`, which is from 0 and below `length`. It is quickest for the one after the last. */
  at(index: number): TreeEvent {
    const { passages } = this;
    const { eventCount, firstEvent } = passages;
    if (!(index >= 0 && index < eventCount)) throw new RangeError(`There is no event ${index} among ${eventCount}.`);
    if (this.place === undefined || index < this.place.index || index > this.place.index + 16) {
      const passage = lastPassing(firstEvent.length, (each) => firstEvent.cells[each] <= index);
      this.place = { cursor: new Cursor(passages, passage), index: firstEvent.cells[passage] };
    }
    for (const { place } = this; ; place.cursor.next()) {
      if (!passages.isEvent(place.cursor.item)) continue;
      if (place.index >= Math.trunc(index)) return place.cursor.entry as TreeEvent;
      place.index++;
    }
  }

  *[Symbol.iterator](): Generator<TreeEvent> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }

  /**
   * Gives `listener` the events in order, but for what only repeats. Of a tick that does just what the one before it
   * did, it gives the end, and the writes of numbers that differ. So a long recording takes little time.
   */
  forEachChange(listener: (event: TreeEvent) => void): void {
    const { passages } = this;
    const { patternOf, ticks, firstNumber, numbers } = passages;
    const isWholeTick = (passage: number) =>
      ticks.cells[passage - 1] < ticks.cells[passage] && ticks.cells[passage] < ticks.cells[passage + 1];
    for (const cursor = new Cursor(passages); !cursor.isDone; ) {
      const { passage } = cursor;
      const isRepeat =
        patternOf.cells[passage] === patternOf.cells[passage - 1] && isWholeTick(passage) && isWholeTick(passage - 1);
      const changed = new Set<string>();
      for (let before = firstNumber.cells[passage - 1]; cursor.passage === passage; cursor.next()) {
        const { item, note } = cursor;
        const isNew = typeof cursor.value === "number" && cursor.value !== numbers.cells[before++];
        // Once an entry differs, each later write to it counts.
        const address =
          isRepeat && note?.type === "write" && (isNew || changed.size > 0) && `${note.scope}\0${note.key}`;
        if (address && isNew) changed.add(address);
        const isTold = !isRepeat || (item >= 0 && item <= SKIPPED) || (address && changed.has(address));
        if (isTold && passages.isEvent(item)) listener(cursor.entry as TreeEvent);
      }
    }
  }
}

function recordInto(recording: Recording, tree: Tree, { transitionsOnly, fineTimes = true }: WatchOptions): () => void {
  if (transitionsOnly) return watchEvents(tree, (event) => recording.append(event), { transitionsOnly, fineTimes });
  const { packer } = recording;
  recording.source = sourceOf(tree.blueprint);
  return watchExactly(tree, () => ({
    fineTimes,
    steps(steps, start, end, tick, time) {
      for (let at = start; at < end; at++) packer.step(steps[at], tick, time);
    },
    event: (entry) => packer.entry(entry),
  }));
}

/**
 * Records a tree in memory until `stop` is called. The recording grows without bound, so a long run needs a file. A
 * recording holds one tree, so each swap adds another to `parts`, of which `recording` is the first.
 */
export function record(
  tree: Tree,
  options: Omit<WatchOptions, "onSwap"> = {},
): { readonly recording: Recording; readonly parts: readonly Recording[]; readonly stop: () => void } {
  const parts: Recording[] = [];
  const stop = acrossSwaps(tree, () => {
    const part = new Recording(outlineOf(tree.blueprint));
    parts.push(part);
    return recordInto(part, tree, options);
  });
  return { recording: parts[0], parts, stop };
}
