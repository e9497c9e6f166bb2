import { fromOf, IDLE, RUNNING, subjectOf, toOf } from "../model/status.ts";
import type { TreeEvent } from "../observe/events.ts";
import { Cursor } from "../observe/exact/passages.ts";
import type { Recording } from "../observe/recording.ts";
import { BatchWriter } from "./batch.ts";

const BATCH_CODES = 32_768;

/** A page goes on showing a result after the node is reset, so resets are not sent. */
export const isReset = (event: TreeEvent): boolean =>
  event.type === "transition" && event.to === "IDLE" && event.from !== "RUNNING";

const isResetStep = (step: number) => toOf(step) === IDLE && fromOf(step) !== RUNNING && subjectOf(step) > 0;

/** A whole recording as batches, with the time of day that `clock` has. */
export function* batchesOf({ passages }: Recording, side: number, clock: Recording): Generator<Uint8Array> {
  for (const cursor = new Cursor(passages); !cursor.isDone; ) {
    const batch = new BatchWriter(side);
    let [tick, time] = [-1, 0];
    for (; !cursor.isDone && batch.length < BATCH_CODES; cursor.next()) {
      const { item } = cursor;
      const note = cursor.note as TreeEvent | undefined;
      if (!passages.isEvent(item) || (note === undefined ? isResetStep(item) : isReset(note))) continue;
      if (cursor.tick !== tick || cursor.time !== time) {
        ({ tick, time } = cursor);
        batch.moment(tick, time, clock.startedAt > 0 ? clock.wallClockAt(cursor) : Number.NaN);
      }
      if (note === undefined) batch.step(item);
      else batch.event(note, cursor.number);
    }
    yield batch.finish();
  }
}
