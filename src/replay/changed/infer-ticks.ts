import { IDLE, RUNNING } from "../../model/status.ts";
import type { Tape } from "../reading/tape.ts";
import type { Parting } from "../result.ts";
import { TicklessCursor } from "./cursor.ts";
import { VERBS } from "./explain.ts";
import { type Cast, Player } from "./player.ts";
import { prime } from "./prime.ts";

/** So many ticks may pass before the next event of the log. Tickwood ends some ticks where BehaviorTree.CPP goes on. */
const MOST_IDLE_TICKS = 4;

/** TryCatch may tick its last child within a halt. */
function isInCatch({ outline: { nodes } }: Tape, uid: number): boolean {
  for (let at = nodes[uid - 1].parent; at > 0; at = nodes[at - 1].parent)
    if (nodes[at - 1].id === "TryCatch") return true;
  return false;
}

/** Nav2 cancels a goal by halting the root's children, and logs nothing of the root. These controls never do that themselves. */
function isCancel(tape: Tape, mark: number): boolean {
  const { nodes } = tape.outline;
  const { parent, attributes } = nodes[tape.uid(mark) - 1];
  if (parent !== 1 || attributes.some(([name]) => name === "_while")) return false;
  if (!/^(RecoveryNode|RoundRobin|(Pipeline|Reactive)?Sequence|(Reactive)?Fallback)$/.test(nodes[0].id)) return false;
  if (nodes.some((node) => node.parent === 1 && tape.wasRunning(node.uid, mark + 1))) return false;
  if (mark + 1 === tape.length) return true;
  const next = tape.uid(mark + 1);
  return next !== 1 && tape.times[mark + 1] > tape.times[mark] && !(nodes[0].id.startsWith("Reactive") && next > 2);
}

/** The marks at the front, if they are the program halting its tree. */
function isHaltOfTree(tape: Tape, cursor: TicklessCursor): boolean {
  let hasHalt = false;
  for (let mark = cursor.front; mark < tape.length; mark++) {
    if (tape.uid(mark) === 1) return tape.to(mark) === IDLE;
    if (tape.to(mark) === IDLE && isCancel(tape, mark)) return true;
    hasHalt ||= tape.to(mark) === IDLE;
    if (hasHalt && isInCatch(tape, tape.uid(mark)) && !cursor.isGapBefore(mark)) continue;
    // Tickwood's halt hands settled work to its parents first.
    if (tape.from(mark) !== RUNNING || (!cursor.isLoose(mark) && tape.times[mark] !== tape.times[cursor.front])) break;
    if (mark > cursor.front && tape.to(mark - 1) !== IDLE && cursor.isGapBefore(mark) && !cursor.isOrphan(mark - 1))
      break;
  }
  return false;
}

function play(cast: Omit<Cast, "cursor">): [Player, matched: number] {
  const { tape, roles } = cast;
  const cursor = new TicklessCursor(tape, roles);
  const player = new Player({ ...cast, cursor });
  const { comparison } = player;
  const isRequired = (mark: number) =>
    roles.isDeed(mark) || cursor.isAnswer(mark) || (tape.uid(mark) === 1 && tape.to(mark) > RUNNING);
  prime(player);
  let idle = 0;
  while (cursor.front < tape.length && !comparison.parting && !player.question) {
    const { front } = cursor;
    const time = Math.max(player.now, tape.times[cursor.beginTick()]);
    if (isHaltOfTree(tape, cursor) && player.tree.status() === "RUNNING")
      player.interrupt(time, { pauses: false, halts: true });
    else if (tape.to(front) !== IDLE || isRequired(front) || idle === 0) {
      player.tickNumber++;
      if (player.tree.status() !== "RUNNING") player.forgetAsRecorded(front);
      player.tick(time);
    }
    cursor.dropStale();
    idle = cursor.front === front ? idle + 1 : 0;
    const isStuck = idle > MOST_IDLE_TICKS || (idle > 0 && !isRequired(front));
    const isAtEnd = cursor.front === tape.length;
    // What the tree does after the last event is not compared.
    if (isAtEnd) player.question = undefined;
    else comparison.close(front, isStuck && isRequired(front) ? front + 1 : front, player.tickNumber, time, undefined);
    if (!isStuck) continue;
    if (isRequired(front)) comparison.parting ??= unmatched(player, front);
    cursor.drop(front);
    idle = 0;
  }
  return [player, cursor.taken];
}

function unmatched({ tape, tickNumber: tick }: Player, mark: number): Parting {
  const [uid, time] = [tape.uid(mark), tape.times[mark]];
  const recorded = `${tape.outline.nodes[uid - 1].name} ${VERBS[tape.to(mark)]}`;
  const replayed = "it does not";
  const message = `In the recording, ${recorded}. In the replay, ${replayed}.`;
  return { tick, time, message, recorded, replayed, recordedUid: uid, replayedUid: uid };
}

/**
 * Plays a log that has no ticks on its own tree, with a tick wherever the next event needs one. The log does not say
 * in which order its engine preempts, so the order is the one that explains more of it.
 */
export function inferTicks(cast: Omit<Cast, "cursor">): [Player, Cast["preemption"]] {
  let best: [Player, number, Cast["preemption"]] | undefined;
  for (const preemption of cast.preemption ? [cast.preemption] : (["start-first", "halt-first"] as const)) {
    const [player, matched] = play({ ...cast, preemption });
    if (!player.comparison.parting && !player.question) return [player, preemption];
    if (best === undefined || matched > best[1]) best = [player, matched, preemption];
  }
  const [player, , preemption] = best as NonNullable<typeof best>;
  return [player, preemption];
}
