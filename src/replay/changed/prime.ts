// A recording may begin in mid-run. The replayed tree is then ticked to where the recorded one stood, with all that did
// not run passed over. Unlike a restore, that also works for a tree of another shape.

import type { NodeRecord } from "../../engine/node-record.ts";
import type { NodeProgress } from "../../engine/probe.ts";
import { FAILURE, type Result, RUNNING } from "../../model/status.ts";
import { fromExact } from "../../observe/exact/exact-value.ts";
import type { Player } from "./player.ts";
import type { Stage } from "./stage.ts";

/** Each Delay on the way takes a tick. */
const MOST_TICKS = 8;
const AFRESH =
  "The recording begins in the middle of a run, and does not hold the counts and timers of %. The replay starts them from zero.";
const GOES_ON_AFTER_FAILURE = /Fallback|Recovery|RoundRobin/;

export function ranAtFirst(stage: Stage, node: NodeRecord): boolean {
  const old = stage.pairs.oldOf[node.uid];
  return old === 0 ? node.children.some((child) => ranAtFirst(stage, child)) : stage.tape.initial.get(old) === RUNNING;
}

/** A timer is due if it stands before a child that ran. */
export function isDueAtFirst(stage: Stage, { children }: NodeRecord): boolean {
  return children.some((child) => stage.probe.statusOf(child) !== RUNNING && ranAtFirst(stage, child));
}

/** The result of a node that leads its parent on to the child that ran. */
function resultBefore(stage: Stage, { parent, branch, uid }: NodeRecord): Result {
  if (parent === undefined || stage.tape.initial.get(stage.pairs.oldOf[uid]) === FAILURE) return "FAILURE";
  const running = parent.children.findLastIndex((child) => ranAtFirst(stage, child));
  if (/^(IfThenElse|WhileDoElse)$/.test(parent.id)) return running === 2 ? "FAILURE" : "SUCCESS";
  if (parent.id === "Backoff" || parent.id === "WaitUntil" || parent.behavior.repeatOn === "FAILURE") return "FAILURE";
  if (parent.id === "TryCatch") return running === parent.children.length - 1 ? "FAILURE" : "SUCCESS";
  const goesOn = parent.behavior.proceedOn === "FAILURE" || GOES_ON_AFTER_FAILURE.test(parent.id);
  return goesOn && branch < running ? "FAILURE" : "SUCCESS";
}

/** Gives the nodes the counts and the timers that a checkpoint has. A timer of another length keeps its start. */
function restore({ pairs, records, probe, origin, tape }: Player, nodes: readonly NodeProgress[]): void {
  for (const { uid, state, memory } of nodes) {
    const node = records[pairs.newOf[uid] - 1];
    if (node === undefined || pairs.isEdited(node.uid, () => false) || node.frameSlot < 0) continue;
    probe.policyOf(node);
    if (memory !== undefined) Object.assign(probe.memoryOf(node) ?? {}, memory);
    const own =
      probe.statusOf(node) === RUNNING ? (probe.stateOf(node) as { deadline?: number; msec?: number }) : undefined;
    if (own === undefined || state === undefined) continue;
    const { deadline, msec } = own;
    Object.assign(own, state, msec === undefined ? {} : { msec });
    const before = Number(tape.outline.nodes[uid - 1].attributes.find(([name]) => name.endsWith("msec"))?.[1]);
    if (deadline !== undefined && own.deadline !== undefined && before >= 0) own.deadline += deadline - origin - before;
  }
}

/** Makes a new tree stand as the recorded one did when its recording began. Says whether it runs. */
export function prime(player: Player): boolean {
  const { tape, tree, records, probe } = player;
  const runs = (node: NodeRecord) => ranAtFirst(player, node);
  const isRunning = tape.initial.get(1) === RUNNING;
  if (isRunning) {
    const stop = tree.intercept((node) => !runs(node as NodeRecord), {
      before: (node) => resultBefore(player, node as NodeRecord),
    });
    const lags = (node: NodeRecord) => runs(node) && probe.statusOf(node) !== RUNNING;
    player.isPriming = true;
    for (let count = 0; count < MOST_TICKS && records.some(lags); count++) player.tick(0);
    player.isPriming = false;
    stop();
  }
  const { checkpoint, written = [] } = tape.recording.setup ?? {};
  const nodes = checkpoint === undefined ? [] : (fromExact(checkpoint) as { nodes: NodeProgress[] }).nodes;
  restore(player, nodes);
  for (const { scope, key, version } of checkpoint === undefined ? [] : written) {
    const slot = scope === 0 ? probe.store.find(records[0].scope, key) : undefined;
    if (slot !== undefined) probe.store.restore(slot, probe.store.read(slot), version);
  }
  const known = new Set(nodes.flatMap(({ uid, state, memory }) => ((state ?? memory) ? player.pairs.newOf[uid] : [])));
  for (const node of records) {
    const { counts, timer, rounds, forgetsOnHalt } = node.behavior;
    const remembers = runs(node) ? (counts ?? timer ?? rounds ?? forgetsOnHalt) : checkpoint && forgetsOnHalt;
    if (remembers && !known.has(node.uid)) player.infer(AFRESH, node);
  }
  return isRunning;
}
