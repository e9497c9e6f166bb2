import type { HaltCause } from "../../define/tree-node.ts";
import { type Code, IDLE, RUNNING, type Status } from "../../model/status.ts";
import type { RecordedHalt } from "../../observe/events.ts";
import type { Outline } from "../../observe/outline.ts";
import type { Parting } from "../result.ts";
import { type Edit, labelOf } from "./counterparts.ts";
import type { Stage } from "./stage.ts";

/** A transition that only one of the two runs has. A uid is 0 in the tree that lacks the node. */
export interface Move {
  readonly old: number;
  readonly now: number;
  readonly to: Code;
  /** A deed is something that the robot does: an action starts, ends or is halted. */
  readonly isDeed: boolean;
  readonly isRecorded?: boolean;
  /** The cause of a halt, or the reason for a failure. */
  readonly detail?: unknown;
  /** Both runs have it, but with this difference in its inputs. */
  readonly inputs?: string;
}

/** A length of time, for a message. */
export function seconds(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

/** What a node does, by the status that it takes. */
export const VERBS = ["is halted", "starts", "succeeds", "fails", "is skipped"];

const MOST_DEEDS = 3;
const UNRELATED = 1e6;

/** A parent is also called by its type, since Nav2 names some after their leaves. */
function nameOf({ pairs }: Stage, { old, now, isRecorded }: Move): string {
  const node = isRecorded ? pairs.recorded.nodes[old - 1] : pairs.replayed.nodes[now - 1];
  return node.category === "Action" || node.category === "Condition" ? node.name : labelOf(node);
}

function say(stage: Stage, move: Move): string {
  const { to, detail, inputs } = move;
  if (inputs !== undefined) return `${nameOf(stage, move)} gets ${inputs}`;
  const why = typeof detail === "string" ? detail : (detail as RecordedHalt | undefined)?.message;
  return `${nameOf(stage, move)} ${VERBS[to]}${why === undefined ? "" : ` (${why})`}`;
}

/** What one of the runs does, in words. */
function tell(stage: Stage, deeds: readonly Move[], isRecorded: boolean, status: Status | undefined): string {
  const own = deeds.filter((move) => Boolean(move.isRecorded) === isRecorded);
  const parts = own.slice(0, MOST_DEEDS).map((move) => say(stage, move));
  if (own.length > MOST_DEEDS) parts.push(`${own.length - MOST_DEEDS} more`);
  if (status !== undefined && status !== "RUNNING" && own.every(({ to }) => to === IDLE))
    parts.push(status === "IDLE" ? "the tree stops" : `the tree ends in ${status}`);
  if (parts.length > 0) return parts.join(", ");
  const [other] = deeds;
  if (other === undefined) return "the tree runs on";
  if (other.inputs !== undefined) return `${nameOf(stage, other)} has its recorded inputs`;
  return `${nameOf(stage, other)} ${other.to === RUNNING ? "does not start" : "runs on"}`;
}

/** How many levels `upper` is above `uid`. */
function distance({ nodes }: Outline, upper: number, uid: number): number {
  let levels = 0;
  for (let at = uid; at > 0; at = nodes[at - 1].parent, levels++) if (at === upper) return levels;
  return UNRELATED;
}

/** The nodes that caused the halts among some moves. */
function causesOf({ pairs }: Stage, moves: readonly Move[]): Pick<Move, "old" | "now">[] {
  return moves.flatMap(({ to, detail, isRecorded }) => {
    const uid = to !== IDLE ? 0 : isRecorded ? (detail as RecordedHalt)?.uid : (detail as HaltCause)?.node?.uid;
    if (!uid) return [];
    return isRecorded ? { old: uid, now: pairs.newOf[uid] } : { old: pairs.oldOf[uid], now: uid };
  });
}

/** One edit of a subtree is found in each of its instances. */
const editCount = ({ pairs }: Stage): number => new Set(pairs.edits.map(({ words }) => words)).size;

/** The edit at or nearest above the nodes that are involved, or else the one whose node has acted last. */
function blame(stage: Stage, involved: readonly Pick<Move, "old" | "now">[]): [Edit, isSure: boolean] | undefined {
  const { pairs, tape, cursor, comparison } = stage;
  const score = ({ old, now }: Edit): number => {
    const levels = involved.map((node) =>
      Math.min(distance(pairs.recorded, old, node.old), distance(pairs.replayed, now, node.now)),
    );
    const nearest = Math.min(UNRELATED, ...levels.map((level, index) => level + index / 100));
    if (nearest < UNRELATED) return nearest;
    const last = old === 0 ? -1 : tape.lastOf(old, cursor.limit);
    const heardIn = comparison.lastHeard[now] ?? (last < 0 ? -1 : tape.stepAt(last));
    return UNRELATED + 1 / (heardIn + 2);
  };
  const [best] = pairs.edits.map((edit) => ({ edit, score: score(edit) })).sort((a, b) => a.score - b.score);
  return best && [best.edit, editCount(stage) === 1 || best.score < 1];
}

/** The node that made the runs differ: an edited one, one with another result, or a leaf that only one run asked. */
function decision(stage: Stage, moves: readonly Move[]): [Move, string] | undefined {
  const others = moves.filter(({ isDeed }) => !isDeed);
  const isPaired = ({ old, now }: Move) => old > 0 && now > 0;
  const results = others.filter((each) => each.to > RUNNING && isPaired(each));
  const move =
    results.find(({ now }) => stage.pairs.isEdited(now)) ??
    results.find((each) => results.some(({ old, isRecorded }) => old === each.old && isRecorded !== each.isRecorded)) ??
    results.findLast(({ old }) => stage.tape.isLeaf(old)) ??
    results[0] ??
    others.find(({ to, now }) => to > RUNNING && now > 0) ??
    others.find(isPaired);
  if (move === undefined) return undefined;
  const counter = others.find((each) => each.old > 0 && each.old === move.old && each.isRecorded !== move.isRecorded);
  const [replayed, recorded] = move.isRecorded ? [counter, move] : [move, counter];
  if (replayed === undefined) return [move, `${say(stage, move)} only in the recording.`];
  if (recorded === undefined) return [move, `${say(stage, move)}, which it does not in the recording.`];
  return [move, `${say(stage, replayed)}, where in the recording it ${VERBS[recorded.to]}.`];
}

/** Puts a parting into words. `earlier` is what differed last, before the robot did. */
export function explain(
  stage: Stage,
  moves: readonly Move[],
  earlier: readonly Move[],
  results: readonly [recorded: Status, replayed: Status] | undefined,
): Omit<Parting, "tick" | "time"> {
  const deeds = moves.filter(({ isDeed }) => isDeed);
  const recorded = tell(stage, deeds, true, results?.[0]);
  const replayed = tell(stage, deeds, false, results?.[1]);
  const hasInputs = deeds[0]?.inputs !== undefined;
  const [decider, decided] = (hasInputs ? undefined : decision(stage, moves)) ?? [];
  const involved = [...(decider ? [decider] : []), ...causesOf(stage, deeds), ...deeds, ...moves, ...earlier];
  const [edit, isSure] = blame(stage, involved.slice(0, 50)) ?? [];
  const cause = edit && `${edit.words}${isSure ? "" : `, the likeliest of ${editCount(stage)} edits`}`;
  const about = deeds[0] ?? decider;
  const message = [
    `In the recording, ${recorded}. In the replay, ${replayed}.`,
    decided,
    cause && `The edit: ${cause}.`,
  ];
  return {
    message: message.filter(Boolean).join(" "),
    recorded,
    replayed,
    decision: decided,
    edit: cause,
    recordedUid: about?.old || undefined,
    replayedUid: about?.now || undefined,
  };
}
