import { ERROR, Recorder, TIME, WRITE } from "../../engine/probe.ts";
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
  const { scope, key } = tree.engine.address(slot);
  const [shown, isWhole] = value === undefined ? [undefined, true] : previewOrWhole(value);
  const event: WriteEvent = { type: "write", tick, time, scope: scope.path, key, value: shown === 0 ? 0 : shown };
  const signed = author === 0 ? event : { ...event, by: author };
  if (isWhole) return signed;
  const isKept = typeof value === "number" || typeof value === "bigint" || readSlotsOf(tree.blueprint)(slot);
  return isKept ? { ...signed, exact: toExact(value) } : { ...signed, isPartial: true };
}

class ExactReader extends EventReader<Recorder, Entry> {
  protected override readDetailed(recorder: Recorder, step: number, detail: unknown): void {
    const { sink, time } = this;
    const { tick } = recorder;
    const change = changeOf(step);
    if (!isCueStep(step) || change === ERROR || change === TIME) super.readDetailed(recorder, step, detail);
    else if (sink.repeat?.(step, detail, tick, time)) return;
    else if (change !== WRITE) sink.event({ type: "cue", tick, time, step, value: toExact(detail) }, step, detail);
    else {
      const { slot, author } = recorder.sites[subjectOf(step)];
      sink.event(recordWrite(recorder.tree.view as Tree, slot, author, detail, tick, time), step, detail);
    }
  }
}

/**
 * The entries that a recording begins with if it begins now, between two ticks. Its times count from the tree's time
 * `origin`, and it is now `time` after that.
 */
export function openingOf(tree: Tree, origin: number, time: number): Entry[] {
  const { engine, ticks: tick } = tree;
  const writes = engine.versions.flatMap((_, slot) =>
    engine.read(slot) === undefined ? [] : recordWrite(tree, slot, 0, engine.read(slot), tick, time),
  );
  return [...presentStatuses(tree, time), ...writes, { type: "setup", tick, time, setup: setupOf(tree, origin) }];
}

/**
 * As `watchTree`, with all that a replay needs: a `.twlog` is made of this. Some of the steps are cues, so they go to
 * `unpackEntry`. The sink is prompt, and must not throw.
 */
export function watchExactly(tree: Tree, makeSink: () => EventSink<Entry>): () => void {
  return Recorder.follow(tree.engine, isBuiltin, () => {
    const sink = makeSink();
    const origin = tree.now;
    for (const entry of openingOf(tree, origin, 0)) sink.event(entry);
    return new ExactReader(sink, origin);
  });
}
