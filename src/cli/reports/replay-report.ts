import { printable } from "../../model/text.ts";
import type { LogReplay } from "../../node/replay/replay-log.ts";
import { shellWord } from "../../node/terminal/shell-word.ts";
import type { Recording } from "../../observe/recording.ts";
import { recordedEnding } from "../../replay/recorded-ending.ts";
import type { Parting, Question } from "../../replay/result.ts";

type Moment = Pick<Parting, "tick" | "time">;

/** A `.jsonl` does not say when it began. */
function dateOf(recording: Recording, moment: Moment): Date | undefined {
  const date = new Date(recording.wallClockAt(moment));
  return recording.startedAt === 0 || Number.isNaN(date.getTime()) ? undefined : date;
}

/** The local date and time, as in 2027-01-04 17:03:16.150. */
function localTime(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().replace("T", " ").slice(0, -1);
}

function zoneOf(date: Date): string {
  const parts = new Intl.DateTimeFormat("en", { timeZoneName: "shortOffset" }).formatToParts(date);
  return parts.find(({ type }) => type === "timeZoneName")?.value.replace(/^GMT(\+0$)?/, "UTC") ?? "";
}

function adviceOn({ mock, definition, entry, isCondition }: Question): string[] {
  if (definition !== undefined) return [`To go on, give the definition of ${definition} with --nodes.`];
  if (entry !== undefined) return [`To go on, give it a value: --set ${shellWord(`${entry}=VALUE`)}`];
  if (mock === undefined) return [];
  const others = isCondition ? "or =F" : "or =F, or =2s:S to succeed after 2 s";
  return [`To go on, say what it would have done: --mock ${shellWord(`${mock}=S`)} (${others})`];
}

/** A replay's result for an engineer: what was recorded, where the runs part and why, and what came of it. */
export function replayText(log: string, result: LogReplay): string {
  const { recording, verdict, parting, question, ending, inferred, ticks, blueprint } = result;
  const start = dateOf(recording, { tick: 0, time: 0 });
  const recorded = recordedEnding(recording);
  // The replay's own count of ticks would match nothing in a log that has none.
  const hasTicks = recorded !== undefined && recorded.tick > 0;
  function when(moment: Moment): string {
    const date = dateOf(recording, moment);
    const clock = date && start && localTime(date).replace(localTime(start).slice(0, 11), "");
    const place = [`${(moment.time / 1000).toFixed(3)} s`, ...(hasTicks ? [`tick ${moment.tick}`] : [])].join(", ");
    return clock ? `${clock} (${place})` : place;
  }
  const lines = [`${log}: ${recording.outline.id}${start ? `, from ${localTime(start)} ${zoneOf(start)}` : ""}`];
  if (recorded !== undefined) lines.push(`  until ${when(recorded)}. ${recorded.message}`);
  lines.push("");
  if (verdict === "same") {
    const what = blueprint ? "the robot does what it did in the recording" : "the replay is the recorded run";
    lines.push(`SAME: in ${ticks === 1 ? "1 tick" : `all ${ticks} ticks`}, ${what}.`);
  } else if (verdict === "different" && parting !== undefined) {
    const rows = {
      recorded: parting.recorded,
      replayed: parting.replayed,
      because: parting.decision,
      edit: parting.edit,
    };
    const table = Object.entries(rows).flatMap(([label, text]) =>
      text ? `  ${label.padEnd(10)}${text.replace(/\.$/, "")}` : [],
    );
    lines.push(`DIFFERENT at ${when(parting)}`, ...(table.length > 0 ? table : [`  ${parting.message}`]));
  }
  if (ending !== undefined) lines.push("", `The replay ends at ${when(ending)}. ${ending.message}`);
  const stop = question ?? (verdict === "unanswered" ? parting : undefined);
  if (stop !== undefined) {
    const head =
      verdict === "unanswered"
        ? [`UNANSWERED at ${when(stop)}. The runs are the same until then.`]
        : ["", `The recording has no answer at ${when(stop)}, so the replay stops.`];
    lines.push(...head, ...[stop.message, ...adviceOn(stop)].map((line) => `  ${line}`));
  }
  if (inferred.length > 0) lines.push("", "Inferred:", ...inferred.map((sentence) => `  - ${sentence}`));
  return lines.map(printable).join("\n");
}

/** The same as one line. Each moment also has its `wallClock`, if that is known. */
export function replayJson({ recording, verdict, ticks, parting, question, ending, inferred }: LogReplay): string {
  const dated = <T extends Moment>(moment: T | undefined) =>
    moment && { ...moment, wallClock: dateOf(recording, moment) };
  const moments = { recorded: recordedEnding(recording), parting, question, ending };
  const rest = Object.fromEntries(Object.entries(moments).map(([name, moment]) => [name, dated(moment)]));
  return printable(JSON.stringify({ version: 1, verdict, tree: recording.outline.id, ticks, ...rest, inferred }));
}
