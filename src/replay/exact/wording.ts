import type { TreeNode } from "../../define/tree-node.ts";
import { cues } from "../../engine/probe.ts";
import { changeOf, subjectOf } from "../../model/status.ts";
import { type TransitionEvent, writtenValue } from "../../observe/events.ts";
import type { Cue, Entry } from "../../observe/exact/entries.ts";
import { previewText } from "../../observe/preview.ts";
import { scopedName } from "../../observe/scoped-names.ts";

const VERBS = { RUNNING: "starts", SUCCESS: "succeeds", FAILURE: "fails", SKIPPED: "is skipped", IDLE: "is reset" };
const LONGEST_VALUE = 120;

/** The `uid` of the node that an entry is about, if there is one. */
export function subjectOfEntry(entry: Entry): number | undefined {
  if (entry.type === "transition" || entry.type === "error") return entry.uid;
  if (entry.type === "write") return entry.by;
  const kind = entry.type === "cue" ? changeOf(entry.step) : cues.TICK;
  return kind >= cues.TICK && kind <= cues.RESET_CHILD ? undefined : subjectOf((entry as Cue).step) || undefined;
}

function describeTransition({ to, halt, reason }: TransitionEvent): string {
  const why = halt?.message ?? reason;
  return `${halt ? "is halted" : VERBS[to]}${why === undefined ? "" : ` (${why})`}`;
}

function describeCue({ step, value }: Cue, who: string | undefined): string {
  const kind = changeOf(step);
  if (kind === cues.TICK) return "a tick begins";
  if (kind === cues.SEEN) return `the time of ${who ?? "a timer"} comes`;
  if (kind === cues.NOW) return `${who} reads the time`;
  if (kind === cues.DRAW) return `${who} draws a random number`;
  if (kind === cues.RESET_CHILD) return `a control resets its child ${subjectOf(step)}`;
  if (kind === cues.TICK_CHILD || kind === cues.TICK_DISPLACING) return `a control ticks its child ${subjectOf(step)}`;
  return who === undefined ? `the program acts (${previewText(value, LONGEST_VALUE)})` : `${who} is called`;
}

/** What happens in an entry, as a clause. */
export function describeEntry(entry: Entry, nodes: readonly TreeNode[]): string {
  const who: string | undefined = nodes[(subjectOfEntry(entry) ?? 0) - 1]?.path;
  switch (entry.type) {
    case "transition":
      return `${who} ${describeTransition(entry)}`;
    case "write": {
      const value =
        entry.value === undefined ? "is unset" : `becomes ${previewText(writtenValue(entry), LONGEST_VALUE)}`;
      return `{${scopedName(entry.scope, entry.key)}} ${value}`;
    }
    case "error":
      return `there is an error (${entry.message})`;
    case "tick":
      return `tick ${entry.tick} ends as ${entry.status}`;
    default:
      return entry.type === "cue" ? describeCue(entry, who) : "events are missing";
  }
}
