import type { Blueprint } from "../../compile/blueprint.ts";
import { printable } from "../../model/text.ts";
import type { Recording } from "../../observe/recording.ts";
import type { Lessons } from "../lessons.ts";
import type { Claims, Setting } from "../options.ts";
import type { Run } from "../search.ts";
import { play, type ReplayedTick } from "./replay.ts";

/** A shortest run that shows a finding. */
export interface Counterexample {
  readonly ticks: readonly ReplayedTick[];
  /** The ticks as text. */
  readonly table: string;
  /** For the viewer: `formatRecording` from `tickwood/observe` makes a file of it. */
  readonly recording: Recording;
}

const MOST_EVENTS_A_ROW = 12;
const MOST_ROWS = 40;

/** The first and the last items, where there are too many to read. */
function abridge(items: readonly string[], most: number): readonly string[] {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most / 2), `(${items.length - most} more)`, ...items.slice(-most / 2)];
}

function tabulate(ticks: readonly ReplayedTick[]): string {
  const row = (tick: string, status: string, events: string): string =>
    `${tick.padStart(4)}  ${status.padEnd(7)}  ${printable(events)}`.trimEnd();
  const rows = ticks.map(({ status, events }, index) =>
    row(`${index + 1}`, status === "IDLE" ? "error" : status, abridge(events, MOST_EVENTS_A_ROW).join(", ")),
  );
  return [row("tick", "result", "what happens"), ...abridge(rows, MOST_ROWS)].join("\n");
}

/** Plays a run that the search has found again, to put it into words and to record it. */
export function tellRun(
  blueprint: Blueprint<never>,
  options: Claims & Setting,
  lessons: Lessons,
  run: Run,
): Counterexample {
  const left = run.map((choices) => choices.toReversed());
  const { ticks, recording } = play(blueprint, options, lessons, run.length, (tick) => left[tick].pop() ?? 0);
  return { ticks, table: tabulate(ticks), recording };
}
