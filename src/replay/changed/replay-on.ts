import type { Blueprint } from "../../compile/blueprint.ts";
import type { CompileOptions } from "../../compile/compile.ts";
import { IDLE } from "../../model/status.ts";
import { listOf } from "../../model/suggest.ts";
import { type OutlineNode, outlineOf } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";
import type { TreeOptions } from "../../run/tree.ts";
import { isStandIn, StandIns } from "../../stand-ins/stand-ins.ts";
import { loadXml } from "../../xml/load.ts";
import { findConditions } from "../reading/find-conditions.ts";
import { treeOfOutline } from "../reading/outline-tree.ts";
import { Roles } from "../reading/roles.ts";
import { Tape } from "../reading/tape.ts";
import type { Parting, ReplayResult } from "../result.ts";
import { completeOutline, isBare } from "./counterparts.ts";
import { Cursor } from "./cursor.ts";
import { seconds } from "./explain.ts";
import { inferTicks } from "./infer-ticks.ts";
import { Performance, periodOf } from "./play-steps.ts";
import { type Cast, Player } from "./player.ts";

/** What `replayOn` takes. */
export interface ReplayOnOptions extends Pick<CompileOptions, "nodes" | "enums"> {
  /**
   * Plans by type, name or path, for what the recording cannot answer: `RRS` has a letter for each tick, and `2.5s:S`
   * is RUNNING for so long first.
   */
  readonly mocks?: Readonly<Record<string, string>>;
  /** Entries that have these values throughout, whatever was recorded. */
  readonly blackboard?: Readonly<Record<string, unknown>>;
  /** Unless given, it is that of the recording. */
  readonly preemption?: TreeOptions["preemption"];
  /** The tree that ran, for a `.jsonl`, which does not hold it. */
  readonly recordedTree?: Blueprint<never>;
  /** Keeps what the replayed tree does, as the result's `run`. */
  readonly keepsRun?: boolean;
}

/** Version 1 does not say. With `start-first`, a leaf is halted by the start of another, which the log calls a result. */
function preemptionOf(tape: Tape, roles: Roles): Cast["preemption"] {
  for (let mark = 0; mark < tape.length && tape.recording.setup === undefined; mark++) {
    const { kind, uid = 0 } = (tape.to(mark) === IDLE && tape.detail(mark).halt) || {};
    if (kind === "preempted") break;
    if (kind === "result" && roles.acts[uid] && uid < tape.uid(mark) && tape.wasRunning(uid, mark)) {
      const before = tape.lastOf(uid, mark);
      if (before >= 0 && tape.stepAt(before) === tape.stepAt(mark)) return "start-first";
    }
  }
  return tape.recording.setup?.preemption ?? "halt-first";
}

function gapsOf({ recording, losses, hasTicks, times }: Tape): string[] {
  const lost = losses.filter(({ time }) => hasTicks || time > 0).map(({ time }) => seconds(time));
  const then = hasTicks ? "so the replay ends there" : "so the rest of that run of the tree was left out";
  const notes = lost.length === 0 ? [] : [`The recording lost events after ${listOf(lost)}, ${then}.`];
  const cut = recording.cutOff ? `The recording is cut off after ${seconds(times.at(-1) ?? 0)}.` : undefined;
  return notes.concat(recording.ending ?? cut ?? []);
}

function resultOf(player: Player, ticks: number, inferred: readonly string[]): ReplayResult {
  const { question, run, comparison } = player;
  const stop = question && {
    tick: question.tick,
    time: question.time,
    message: question.message,
    replayedUid: question.uid,
  };
  const parting = comparison.parting ?? stop;
  const verdict = comparison.parting ? "different" : question ? "unanswered" : "same";
  return { verdict, parting, question, ticks, inferred: [...new Set([...inferred, ...player.inferred])], run };
}

/** Removing a guard that was always true changes nothing in the replay. The user should still be told. */
function droppedConditions({ tape, roles, pairs }: Player): string[] {
  const isDropped = ({ uid, id }: { uid: number; id: string }) =>
    roles.types.get(id)?.kind === "condition" && pairs.newOf[uid] === 0 && tape.marksOf[uid].length > 0;
  const names = [...new Set(tape.outline.nodes.filter(isDropped).map(({ name }) => name))];
  return names.length === 0
    ? []
    : [
        `This tree no longer asks ${listOf(names)}. That is not counted as a difference, because a condition does not move the robot.`,
      ];
}

function perform(cast: Omit<Cast, "cursor" | "periodMs">, periodMs: number, inferred: readonly string[]): ReplayResult {
  const player = new Player({ ...cast, cursor: new Cursor(cast.tape), periodMs });
  const performance = new Performance(player);
  performance.play();
  const result = resultOf(player, performance.ticks, [...inferred, ...droppedConditions(player)]);
  return { ...result, ending: performance.ending };
}

function endBefore({ steps }: Tape, end: number): void {
  steps.length = steps.findLastIndex(({ tick }) => tick < end) + 1;
}

function unanswered(result: ReplayResult, { tick, time, message }: Parting): ReplayResult {
  const question = { tick, time, message: `From here on the log does not replay on its own tree. ${message}` };
  return { ...result, verdict: "unanswered", parting: question, question, ending: undefined };
}

/**
 * Plays a tree against a recording of any kind, with none of the program's leaves, and says where the robot would
 * first have done something else. `tree` is a blueprint or XML text; without one, it is the tree in the recording.
 */
export function replayOn(
  recording: Recording,
  tree?: Blueprint<never> | string,
  options: ReplayOnOptions = {},
): ReplayResult {
  const { mocks, blackboard, keepsRun, recordedTree } = options;
  const changed = typeof tree === "string" ? loadXml(tree, { ...options, standIn: new StandIns().standIn }) : tree;
  const notes: string[] = [];
  let { outline } = recording;
  if (isBare(outline)) {
    const like = recordedTree ?? changed;
    if (like === undefined) throw new RangeError("This log does not hold its tree. Give the tree file too.");
    outline = completeOutline(outline, outlineOf(like));
    if (like !== recordedTree) notes.push("The log has no ports or scripts, so the replay uses those of this tree.");
  }
  const { conditions, silent } = findConditions(recording, outline, changed ?? recordedTree);
  const recast = (node: OutlineNode): OutlineNode =>
    conditions.has(node.uid) ? { ...node, category: "Condition" } : node;
  const tape = new Tape(recording, { ...outline, nodes: outline.nodes.map(recast) }, silent);
  if (tape.length + tape.steps.length === 0) throw new RangeError("The recording has no tick to replay.");
  const roles = new Roles(tape);
  const defined = [...(changed?.nodes ?? []), ...(recordedTree?.nodes ?? [])].map(({ definition }) => definition);
  const nodes = [...defined.filter((each) => !isStandIn(each)), ...(options.nodes ?? [])];
  const enums = { ...recording.source?.enums, ...Object.fromEntries(changed?.layout.enums ?? []), ...options.enums };
  const ownTree = () => recordedTree ?? treeOfOutline(outline, { nodes, enums }, changed && outlineOf(changed));
  const shared = { doubted: new Set<string>(), isBlind: !tape.hasTicks };
  const given = { mocks, blackboard, keepsRun };
  notes.push(...gapsOf(tape));

  if (tape.hasTicks) {
    const preemption = options.preemption ?? preemptionOf(tape, roles);
    const cast = { ...shared, ...given, tape, roles, preemption, blueprint: changed ?? ownTree(), isOwn: !changed };
    const periodMs = periodOf(tape);
    const result = perform(cast, periodMs, notes);
    const { parting } = result;
    if (result.verdict !== "different" || parting === undefined || changed === undefined) return result;
    // If the recorded tree differs at the same point, the cause is a gap in the recording, and not the change.
    endBefore(tape, parting.tick + 1);
    const plain = { ...shared, tape, roles, preemption: preemptionOf(tape, roles), blueprint: ownTree(), isOwn: false };
    const own = perform(plain, periodMs, []).parting;
    const isAlike =
      own?.tick === parting.tick && own.recorded === parting.recorded && own.replayed === parting.replayed;
    return isAlike ? unanswered(result, own) : result;
  }

  const own = { ...shared, tape, roles, blueprint: ownTree(), isOwn: true, periodMs: 10 };
  const [first, preemption] = inferTicks({
    ...own,
    ...(changed ? { keepsRun: true } : given),
    preemption: options.preemption,
  });
  notes.unshift(
    `The log has no ticks. ${first.tickNumber} were made where its events need them, with the preemption ${preemption}.`,
  );
  const result = resultOf(first, first.tickNumber, notes);
  if (changed === undefined) return result;

  // The first pass has given the log its ticks.
  const ticked = new Tape(first.run as Recording);
  if (result.parting) endBefore(ticked, result.parting.tick);
  const cast = {
    ...shared,
    ...given,
    tape: ticked,
    roles: new Roles(ticked),
    preemption,
    blueprint: changed,
    isOwn: false,
  };
  const second = perform(cast, periodOf(ticked), result.inferred);
  if (result.parting === undefined || second.verdict !== "same") return second;
  return unanswered(second, result.parting);
}
