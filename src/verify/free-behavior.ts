import type { Ports } from "../blackboard/ports.ts";
import type { ParentContext } from "../define/context.ts";
import { type Behavior, type Definition, define, type NodeKind } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Probe } from "../engine/probe.ts";
import { type Result, RUNNING, type TickResult } from "../model/status.ts";
import { withoutRequired } from "../stand-ins/rebuild.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";
import type { Agreement } from "./conditions.ts";
import { inputCheckOf } from "./entries/input-checks.ts";
import type { FreeNode } from "./free-nodes.ts";
import { isSeries } from "./node-keys.ts";
import type { Simulation } from "./simulation.ts";
import { BEGAN_WAIT, FAILED, FALSE, HALTED, RAN, STARTED, SUCCEEDED, TRUE, WAITED, type Watches } from "./watches.ts";

// The definitions of free nodes, which ask the simulation what to do.

const ANSWERS = {
  any: ["RUNNING", "SUCCESS", "FAILURE"],
  result: ["SUCCESS", "FAILURE"],
  running: ["RUNNING"],
  onOrOver: ["RUNNING", "SUCCESS"],
} as const;
const YES_OR_NO = [true, false];
const NO_OR_YES = [false, true];

/** It keeps its place in its state, so that ticks can meet between its choices. */
function freeParent(
  node: NodeRecord,
  simulation: Simulation,
  write: (succeeds: boolean) => void,
  answer: () => TickResult,
): Behavior {
  const state = () => ({ next: 0, orphans: [] as number[] });
  function tick({ children, state: place }: ParentContext<Ports, ReturnType<typeof state>>): TickResult {
    // It is about to be halted, so it only takes the results that its children already have.
    if (simulation.probe.isFinishing) {
      for (const { branch } of node.children) if (children.status(branch) !== "IDLE") children.tick(branch);
      return answer();
    }
    for (; place.next < children.length; place.next++) {
      const { next } = place;
      simulation.meetAt(node);
      write(false);
      if (simulation.choose({ about: "turn", node: node.children[next] }, YES_OR_NO)) {
        if (children.tick(next) !== "RUNNING") children.reset(next);
      } else if (children.status(next) === "RUNNING") place.orphans.push(next);
    }
    simulation.meetAt(node);
    Object.assign(place, state());
    return answer();
  }
  return { state, tick, sweeps: true, onHalted: () => write(false) };
}

/** How a free node answers. */
function answersOf(free: FreeNode, simulation: Simulation) {
  const { node, writes } = free;
  const checkInputs = inputCheckOf(free, simulation.entries, simulation);
  const write = (succeeds: boolean): void => simulation.blackboard.mayWrite(writes, succeeds);
  function answer(options: readonly TickResult[], about: "answer" | "first" = "answer"): TickResult {
    const status = simulation.choose({ about, node }, options);
    write(status === "SUCCESS");
    if (status === "RUNNING") simulation.ranOn.add(node.index);
    simulation.timers.elapse();
    return status;
  }
  function start(options: readonly TickResult[]): TickResult {
    simulation.note(node, STARTED | RAN | BEGAN_WAIT);
    checkInputs?.();
    return answer(options, "first");
  }
  return { checkInputs, write, answer, start };
}

/** Whether anything could tell the end of a node from its halt. */
function canTellEnd(node: NodeRecord | undefined, watches: Watches): boolean {
  if (node === undefined) return false;
  return (
    isRememberingResults(node) || watches.wants(node, SUCCEEDED | FAILED | HALTED) || canTellEnd(node.parent, watches)
  );
}

/** The `settledAt` of an action that may have ended before its halt. That is only tried where it could matter. */
function freeSettledAt(node: NodeRecord, simulation: Simulation): () => number | undefined {
  // The watches are not there yet, but they all are before the first tick.
  let canTell: boolean | undefined;
  return () => {
    if (!simulation.isLive || simulation.ranOn.has(node.index)) return undefined;
    canTell ??= canTellEnd(node, simulation.watches);
    const matters = canTell || simulation.timers.isLateForSeveral;
    return matters && simulation.choose({ about: "settled", node }, NO_OR_YES) ? -1 : undefined;
  };
}

function isRememberingResults({ guards, behavior, children }: NodeRecord): boolean {
  const scripts = guards?._onSuccess ?? guards?._onFailure ?? guards?._post ?? guards?._onHalted;
  const keeps = behavior.memory ?? behavior.cleanupChild ?? behavior.lastTickChild ?? behavior.onHalted;
  return scripts !== undefined || (children.length > 0 && keeps !== undefined);
}

function freeBehavior(free: FreeNode, simulation: Simulation): [NodeKind, Behavior] {
  const { node, kind, mayDecline } = free;
  const { checkInputs, write, answer, start } = answersOf(free, simulation);

  if (kind === "condition") {
    const tick = (): TickResult => {
      const { conditions } = simulation;
      checkInputs?.();
      const status = conditions.ask(conditions.agreements[node.index] as Agreement, write);
      simulation.note(node, STARTED | RAN | (status === "SUCCESS" ? TRUE : FALSE));
      simulation.timers.elapse();
      return status;
    };
    const waitsFor = (): string | undefined => {
      const hasData = simulation.choose({ about: "data", node }, YES_OR_NO);
      simulation.note(node, hasData ? BEGAN_WAIT : WAITED);
      return hasData ? undefined : "it has no data";
    };
    return ["condition", { tick, waitsFor: node.behavior.waitsFor && waitsFor }];
  }
  if (kind === "sync") return ["syncAction", { preempts: node.preempts, tick: () => start(ANSWERS.result) }];
  if (kind === "parent") {
    const end = (): TickResult => {
      checkInputs?.();
      // States cannot merge within a halt, so there a result that nobody tells from the other is not tried.
      const isHeard =
        node.guards !== undefined ||
        simulation.watches.wants(node, SUCCEEDED | FAILED) ||
        !simulation.free[node.parent?.index ?? -1];
      return answer(simulation.probe.isFinishing && !isHeard ? ANSWERS.onOrOver : ANSWERS.any);
    };
    return [node.kind, freeParent(node, simulation, write, end)];
  }
  // Work that goes on by itself may end between ticks. A halt then takes its result, in Tickwood.
  const { settles, settledAt } = node.behavior;
  const maySettle =
    simulation.model === undefined &&
    (isStandIn(node.definition) ? kind !== "stateful" : (settles ?? settledAt !== undefined));
  // The program may or may not have set an input that the tree has not.
  const mayLackInput = (): boolean =>
    node.required.some(({ slot }) => slot < 0 || (simulation.blackboard.readIfMayBeUnset(slot) ?? "") === "");
  return [
    "action",
    {
      // What an unknown leaf does without halting others first is left to `answerAtOnce`.
      preempts: node.preempts || kind === "unknown",
      outlastsStart: kind === "async",
      restorable: true,
      canStart: () => (!mayDecline && !mayLackInput()) || simulation.choose({ about: "start", node }, YES_OR_NO),
      onStart: () => start(kind === "async" ? ANSWERS.running : ANSWERS.any),
      tick() {
        const status = answer(simulation.probe.isFinishing ? ANSWERS.result : ANSWERS.any);
        if (status === "RUNNING") simulation.note(node, WAITED);
        return status;
      },
      onHalted: () => write(false),
      settledAt: maySettle ? freeSettledAt(node, simulation) : undefined,
    },
  ];
}

/** Whether a start of this node could halt a running branch. */
function mayDisplace(node: NodeRecord, probe: Probe): boolean {
  for (let branch = node.contender; branch !== undefined; branch = branch.parent?.contender) {
    const parent = branch.parent as NodeRecord;
    const rivals = isSeries(parent) ? [parent.children[probe.branchOf(parent)]] : parent.children;
    if (rivals.some((rival) => rival !== undefined && rival !== branch && probe.statusOf(rival) === RUNNING))
      return true;
  }
  return false;
}

/**
 * An unknown leaf may also be a condition, a sync action or one that is tried first, and so answer with nothing halted
 * or awaited. This gives such an answer, in the runs that take it.
 */
export function answerAtOnce(free: FreeNode, node: NodeRecord, simulation: Simulation): Result | undefined {
  const { probe } = simulation;
  if (!mayDisplace(node, probe) && probe.cleanups.length === 0) return undefined;
  if (!simulation.choose({ about: "instant", node }, NO_OR_YES)) return undefined;
  return answersOf(free, simulation).start(ANSWERS.result) as Result;
}

export function defineFree(free: FreeNode, simulation: Simulation): Definition {
  const { id, definition } = free.node;
  const [kind, behavior] = freeBehavior(free, simulation);
  // It keeps its ports, so that the blackboard has the same slots, but the engine does not ask for their values.
  return define(id, kind, { ...behavior, ports: withoutRequired(definition.ports) });
}
