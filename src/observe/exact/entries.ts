import { cues } from "../../engine/probe.ts";
import { changeOf } from "../../model/status.ts";
import { type Moment, packEvent, type TreeEvent, unpackEvent } from "../events.ts";
import type { Exact } from "./exact-value.ts";
import type { Setup } from "./setup.ts";

/** Something that the engine was given, which only a replay needs: see engine/tape/cues.ts. */
export interface Cue extends Moment {
  readonly type: "cue";
  readonly step: number;
  readonly value?: Exact;
}

/** It follows the events that say how the tree stood when the recording began. */
export interface SetupEntry extends Moment {
  readonly type: "setup";
  readonly setup: Setup;
}

/** All that a recording holds. Its users see only the events. */
export type Entry = TreeEvent | Cue | SetupEntry;

export const isEvent = (entry: Entry): entry is TreeEvent => entry.type !== "cue" && entry.type !== "setup";

export const isCueStep = (step: number): boolean => changeOf(step) >= cues.RETURN;

/** Whether others may be like it but for their number. */
export const hasNumber = (entry: Entry): boolean => typeof (entry as Cue).value === "number";

/** The entry as a step, or -1 if a step cannot hold it. */
export function packEntry(entry: Entry): number {
  if (isEvent(entry)) return packEvent(entry);
  return entry.type === "cue" && entry.value === undefined ? entry.step : -1;
}

export function unpackEntry(step: number, tick: number, time: number): Entry {
  return isCueStep(step) ? { type: "cue", tick, time, step } : unpackEvent(step, tick, time);
}

/** An entry like `earlier` at another moment and, if it has a number, with this one. */
export function repeatEntry<Each extends Entry>(earlier: Each, value: number, tick: number, time: number): Each {
  return hasNumber(earlier) ? { ...earlier, tick, time, value } : { ...earlier, tick, time };
}
