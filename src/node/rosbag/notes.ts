// The notes that tell a user what is missing or unsure in a recording from a bag.

import type { Outline } from "../../observe/outline.ts";
import type { Goal, NodeFinder } from "./goals.ts";
import type { Identities } from "./identify.ts";
import type { Omissions } from "./transcribe.ts";
import type { Change } from "./tree-log.ts";

/** Threads stamp their changes a little out of order. */
const SET_BACK_MICROS = 100_000;

const timeOfDay = ({ micros }: Change) => new Date(micros / 1000).toISOString();

const howOften = (count: number, first: Change) =>
  count === 1 ? `at ${timeOfDay(first)}` : `${count} times, first at ${timeOfDay(first)}`;

export function leftOutNotes(goals: readonly Goal[], finder: NodeFinder): string[] {
  const others = goals.filter(({ misfit }) => misfit !== undefined);
  if (others.length === 0) return [];
  const [{ changes, misfit }] = others;
  const when = howOften(others.length, changes[0]);
  return [`A goal ran on another tree, and is left out (${when}): ${finder.misfit(misfit as Change)}.`];
}

export function doubtNotes(changes: readonly Change[], identities: Identities, { nodes }: Outline) {
  const { uids, doubts, oddities, isCrowded } = identities;
  const label = (uid: number) => {
    const { id, source } = nodes[uid - 1];
    return `node ${uid} (${id}${source === undefined ? "" : `, line ${source.line}`})`;
  };
  const byName = new Map<string, { readonly first: number; count: number }>();
  for (const index of [...doubts.keys()].sort((a, b) => a - b)) {
    const doubt = byName.get(changes[index].name) ?? { first: index, count: 0 };
    byName.set(changes[index].name, doubt);
    doubt.count++;
  }
  const notes = Array.from(byName, ([name, { first, count }]) => {
    const choice = `It is shown as ${label(uids[first])}, and may be ${label(doubts.get(first) as number)}.`;
    return `The log does not tell which "${name}" changed (${howOften(count, changes[first])}). ${choice} Give them different names.`;
  });
  if (isCrowded)
    return [
      ...notes,
      "Many nodes have the same name, so a change may be shown at the wrong one. Give them different names.",
    ];
  if (oddities.length === 0) return notes;
  const [first] = oddities;
  const problem = `The tree's structure does not allow a change (${howOften(oddities.length, changes[first])}, of ${label(uids[first])}).`;
  return [`${problem} Check that this is the tree file that the robot ran.`, ...notes];
}

export function omissionNotes(changes: readonly Change[], { losses, lacksResets, endsRunning }: Omissions): string[] {
  const gaps = losses.filter((index) => index > 0);
  const setBack = changes.find(({ micros }, index) => micros < changes[index - 1]?.micros - SET_BACK_MICROS);
  return [
    losses[0] === 0 && "The bag begins in the middle of a goal.",
    gaps.length > 0 &&
      `Changes are missing (${howOften(gaps.length, changes[gaps[0]])}). Nav2 or the recorder dropped them, or this is not the tree file that the robot ran.`,
    lacksResets &&
      "The log has no resets, because bt_log_idle_transitions was off. They are guessed, so a halt may be shown late.",
    setBack !== undefined &&
      `The robot's clock was set back to ${timeOfDay(setBack)}. The recording's time stands still until it has caught up.`,
    endsRunning &&
      "The last goal has no end in the bag. Nav2 sends a cancel, and in some releases a goal's last tick, only with the next goal.",
  ].filter((note) => note !== false);
}
