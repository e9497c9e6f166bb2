import { ERROR, Probe, Recorder, type Reel, TIME, WRITE } from "../../engine/probe.ts";
import { changeOf, subjectOf } from "../../model/status.ts";
import type { Tree } from "../../run/tree.ts";
import type { WriteEvent } from "../events.ts";
import { previewOrWhole } from "../preview.ts";
import { EventReader, type EventSink, presentStatuses } from "../watch.ts";
import { type Entry, isCueStep } from "./entries.ts";
import { toExact } from "./exact-value.ts";
import { readSlotsOf } from "./read-slots.ts";
import { setupOf } from "./setup.ts";
import { isBuiltin } from "./tree-source.ts";

function recordWrite(tree: Tree, slot: number, author: number, value: unknown, tick: number, time: number): WriteEvent {
  const { scope, key } = new Probe(tree).store.address(slot);
  const [shown, isWhole] = value === undefined ? [undefined, true] : previewOrWhole(value);
  const event: WriteEvent = { type: "write", tick, time, scope: scope.path, key, value: shown === 0 ? 0 : shown };
  const signed = author === 0 ? event : { ...event, by: author };
  if (isWhole) return signed;
  const isKept = typeof value === "number" || typeof value === "bigint" || readSlotsOf(tree.blueprint)(slot);
  return isKept ? { ...signed, exact: toExact(value) } : { ...signed, isPartial: true };
}

const isAtRest = (tree: Tree): boolean => new Probe(tree).isAtRest;

class ExactReader extends EventReader<Reel, Entry> {
  /** It began within a tick, so a replay can begin only after that. */
  lacksSetup = false;

  /** The end of a tick is among a reel's steps. */
  override rest(reel: Reel): void {
    if (this.lacksSetup === false || !isAtRest(reel.tree.view as Tree)) return;
    this.lacksSetup = false;
    const setup = setupOf(reel.tree.view as Tree, this.origin);
    this.sink.event({ type: "setup", tick: reel.tick, time: this.time, setup });
  }

  protected override readDetailed(reel: Reel, step: number, detail: unknown): void {
    const { sink, time } = this;
    const { tick } = reel;
    const change = changeOf(step);
    if (!isCueStep(step) || change === ERROR || change === TIME) super.readDetailed(reel, step, detail);
    else if (sink.repeat?.(step, detail, tick, time)) return;
    else if (change !== WRITE) sink.event({ type: "cue", tick, time, step, value: toExact(detail) }, step, detail);
    else {
      const { slot, author } = reel.sites[subjectOf(step)];
      sink.event(recordWrite(reel.tree.view as Tree, slot, author, detail, tick, time), step, detail);
    }
  }
}

/**
 * The entries that a recording begins with if it begins now. Its times count from the tree's time `origin`, and it is
 * now `time` after that. Within a tick or a halt they have no setup, since the call stack holds part of the tree's state.
 */
export function openingOf(tree: Tree, origin: number, time: number): Entry[] {
  const { store } = new Probe(tree);
  const tick = tree.ticks;
  const writes = store.versions.flatMap((_, slot) =>
    store.read(slot) === undefined ? [] : recordWrite(tree, slot, 0, store.read(slot), tick, time),
  );
  const setup: Entry[] = isAtRest(tree) ? [{ type: "setup", tick, time, setup: setupOf(tree, origin) }] : [];
  return [...presentStatuses(tree, time), ...writes, ...setup];
}

/**
 * As `watchTree`, with all that a replay needs: a `.twlog` is made of this. Some of the steps are cues, so they go to
 * `unpackEntry`. The sink is prompt, and must not throw.
 */
export function watchExactly(tree: Tree, makeSink: (origin: number) => EventSink<Entry>): () => void {
  return Recorder.follow(tree, isBuiltin, () => {
    const origin = tree.now;
    const sink = makeSink(origin);
    for (const entry of openingOf(tree, origin, 0)) sink.event(entry);
    return Object.assign(new ExactReader(sink, origin), { lacksSetup: !isAtRest(tree) });
  });
}
