import type { Ports } from "../blackboard/ports.ts";
import type { ActionContext, ParentContext } from "../define/context.ts";
import { type Behavior, type Definition, define, type NodeKind } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { TickResult } from "../model/status.ts";
import { Backoff } from "../nodes/backoff.ts";
import { RandomFallback, RandomSequence } from "../nodes/controls/random-series.ts";
import { withoutRequired } from "../stand-ins/rebuild.ts";
import type { Agreement } from "./conditions.ts";
import type { FreeNode } from "./free-nodes.ts";
import type { Simulation } from "./simulation.ts";
import { FALSE, RAN, STARTED, TRUE } from "./watches.ts";

// The definitions that a simulation runs: free nodes ask it what to do, and the others tell it what they do.

const ANSWERS = {
  any: ["RUNNING", "SUCCESS", "FAILURE"],
  result: ["SUCCESS", "FAILURE"],
  running: ["RUNNING"],
} as const;
const YES_OR_NO = [true, false];

/** It keeps its place in its state, so that ticks can meet between its choices. */
function freeParent(
  node: NodeRecord,
  simulation: Simulation,
  write: (succeeds: boolean) => void,
  answer: () => TickResult,
): Behavior {
  const state = () => ({ next: 0, orphans: [] as number[] });
  function tick({ children, state: place }: ParentContext<Ports, ReturnType<typeof state>>): TickResult {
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

function freeBehavior(free: FreeNode, simulation: Simulation): [NodeKind, Behavior] {
  const { node, kind, writes } = free;
  const write = (succeeds: boolean): void => simulation.blackboard.mayWrite(writes, succeeds);
  const question = { about: "answer", node } as const;
  function answer(options: readonly TickResult[]): TickResult {
    const status = simulation.choose(question, options);
    write(status === "SUCCESS");
    return status;
  }
  function start(options: readonly TickResult[]): TickResult {
    simulation.note(node, STARTED | RAN);
    return answer(options);
  }
  const { canStart } = node.behavior;
  const { preempts } = node;

  if (kind === "condition") {
    const tick = (): TickResult => {
      const { conditions } = simulation;
      const status = conditions.ask(conditions.agreements[node.index] as Agreement, write);
      simulation.note(node, STARTED | RAN | (status === "SUCCESS" ? TRUE : FALSE));
      return status;
    };
    const waitsFor = () => (simulation.choose({ about: "data", node }, YES_OR_NO) ? undefined : "it has no data");
    return ["condition", { tick, waitsFor: node.behavior.waitsFor && waitsFor }];
  }
  if (kind === "sync") return ["syncAction", { preempts, tick: () => start(ANSWERS.result) }];
  if (kind === "parent") return [node.kind, freeParent(node, simulation, write, () => answer(ANSWERS.any))];
  // The program may or may not have set an input that the tree has not.
  const mayLackInput = (): boolean =>
    node.required.some(({ slot }) => slot < 0 || (simulation.blackboard.peek(slot) ?? "") === "");
  return [
    "action",
    {
      preempts,
      outlastsStart: kind === "async",
      restorable: true,
      canStart: () =>
        (canStart === undefined && !mayLackInput()) || simulation.choose({ about: "start", node }, YES_OR_NO),
      onStart: () => start(kind === "async" ? ANSWERS.running : ANSWERS.any),
      tick: () => answer(ANSWERS.any),
      onHalted: () => write(false),
    },
  ];
}

export function defineFree(free: FreeNode, simulation: Simulation): Definition {
  const { id, definition } = free.node;
  const [kind, behavior] = freeBehavior(free, simulation);
  // It keeps its ports, so that the blackboard has the same slots, but the engine does not ask for their values.
  return define(id, kind, { ...behavior, ports: withoutRequired(definition.ports) });
}

/** Tries every order that a random series can draw. With weights from an entry, it is left to draw one. */
function chooseOrder(node: NodeRecord, { state, inputs }: ParentContext, simulation: Simulation): void {
  const place = state as { order: number[] | undefined };
  if (place.order !== undefined || node.bindings[0].slot >= 0) return;
  const weights = inputs.weights as readonly number[] | undefined;
  let left = [...node.children.keys()].filter((index) => weights?.[index] !== 0);
  place.order = [];
  while (left.length > 0) {
    const next = simulation.choose({ about: "order", node }, left);
    place.order.push(next);
    left = left.filter((index) => index !== next);
  }
}

/** The same definition, telling the simulation when the code of a control begins or a long-running action starts. */
export function defineWatched(node: NodeRecord, definition: Definition, simulation: Simulation): Definition {
  const { id, kind, behavior } = definition;
  const { tick, onStart } = behavior;
  if (node.children.length > 0 && tick !== undefined) {
    const isRandom = definition === RandomSequence || definition === RandomFallback;
    const watched = (context: ParentContext, env: unknown): unknown => {
      if (isRandom) chooseOrder(node, context, simulation);
      simulation.calls.begin(node, context);
      // Its random numbers only shorten waits, and any wait may be due or not.
      return tick(definition === Backoff ? Object.create(context, { random: { value: () => 0 } }) : context, env);
    };
    return define(id, kind, { ...behavior, tick: watched });
  }
  if (onStart === undefined || simulation.free[node.index] !== undefined) return definition;
  const watched = (context: ActionContext, env: unknown): unknown => {
    simulation.note(node, STARTED | RAN);
    return onStart(context, env);
  };
  return define(id, kind, { ...behavior, onStart: watched });
}
