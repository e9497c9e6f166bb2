import type { Blueprint } from "../../compile/blueprint.ts";
import { printable } from "../../model/text.ts";
import type { Recording } from "../../observe/recording.ts";
import type { Lessons } from "../lessons.ts";
import type { Claims, Setting } from "../options.ts";
import { NO_ERRORS } from "../properties/names.ts";
import type { Found } from "../search.ts";
import type { ReplayedTick } from "./narrator.ts";
import { play, playAnswers } from "./replay.ts";

/** A short run that shows a finding. */
export interface Counterexample {
  readonly ticks: readonly ReplayedTick[];
  /** The number of the tick from which the rest repeats for ever, if it does. */
  readonly loopsFrom?: number;
  /** Which declarations would rule it out, where it rests on guesses. */
  readonly advice: readonly string[];
  /** The ticks as text. */
  readonly table: string;
  /** For the viewer: `formatRecording` from `tickwood/observe` makes a file of it. */
  readonly recording: Recording;
}

const MOST_EVENTS_A_ROW = 12;
const MOST_ROWS = 40;
/** Each guess is tested by a replay, until these have built so many nodes and played so many ticks. */
const MOST_RETRY_WORK = 5000;

/** The first and the last items, where there are too many to read. */
function abridge(items: readonly string[], most: number): readonly string[] {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most / 2), `(${items.length - most} more)`, ...items.slice(-most / 2)];
}

function tabulate(ticks: readonly ReplayedTick[], loopsFrom: number | undefined): string {
  const isTimed = ticks[0]?.time !== undefined;
  const row = (tick: string, time: string, status: string, events: string): string =>
    `${tick.padStart(4)}  ${isTimed ? `${time.padStart(7)}  ` : ""}${status.padEnd(7)}  ${printable(events)}`.trimEnd();
  const rows = ticks.map(({ status, events, time = 0 }, index) =>
    row(
      `${index + 1}`,
      `${Math.ceil(time)}`,
      status === "IDLE" ? "error" : status,
      abridge(events, MOST_EVENTS_A_ROW).join(", "),
    ),
  );
  const loop =
    loopsFrom === ticks.length ? `Tick ${loopsFrom} repeats` : `Ticks ${loopsFrom} to ${ticks.length} repeat`;
  const ending = loopsFrom === undefined ? [] : [`${loop} for ever.`];
  return [row("tick", "ms", "result", "what happens"), ...abridge(rows, MOST_ROWS), ...ending].join("\n");
}

/** Plays a run that the search has found again, to put it into words and to record it. */
export function tellRun(
  blueprint: Blueprint<never>,
  options: Claims & Setting,
  claims: Claims,
  lessons: Lessons,
  { run, loopsFrom, property, message }: Pick<Found, "run"> & Partial<Found>,
): Counterexample {
  const left = run.map((choices) => choices.toReversed());
  const { ticks, guesses, recording } = play(
    blueprint,
    options,
    claims,
    lessons,
    run.length,
    (tick) => left[tick].pop() ?? 0,
  );
  const answers = ticks.map((tick) => tick.answers);
  // With one key given, the run may throw for the next one. That does not make the first error certain.
  const fault = `${property}: ${property === NO_ERRORS ? message : ""}`;
  let work = 0;
  const advice = guesses.advice(options, (declared) => {
    work += blueprint.records.length + ticks.length;
    if (property === undefined || work > MOST_RETRY_WORK) return false;
    const { violations } = playAnswers(blueprint, { ...options, ...declared }, claims, answers);
    return violations.some((violation) => violation.startsWith(fault));
  });
  return { ticks, loopsFrom, advice, table: tabulate(ticks, loopsFrom), recording };
}
