import type { ActionContext, ParentContext } from "../define/context.ts";
import { type Behavior, type Callback, type Definition, define } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { Backoff } from "../nodes/backoff.ts";
import { RandomFallback, RandomSequence } from "../nodes/controls/random-series.ts";
import type { Simulation } from "./simulation.ts";
import { BEGAN_WAIT, RAN, STARTED } from "./watches.ts";

// The definitions of the nodes that run for real, which tell the simulation what they do.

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

/** The same callbacks, telling the simulation when they read the time. */
function withTimer(node: NodeRecord, definition: Definition, simulation: Simulation): Behavior {
  const { behavior } = definition;
  if (behavior.timer === undefined && !simulation.lessons.timing.has(node.definition)) return behavior;
  const told = (callback: Callback | undefined): Callback | undefined =>
    callback &&
    ((context: ParentContext, env: unknown) => {
      function get(): number {
        if (simulation.isLive) simulation.timers.start(node, context as never);
        simulation.note(node, BEGAN_WAIT);
        return context.now;
      }
      // Its timer allows for whatever its random numbers cut from a wait.
      const random = definition === Backoff ? () => 0 : context.random;
      return callback(Object.create(context, { now: { get }, random: { value: random } }), env);
    });
  const { tick, onStart, onHalted, settledAt } = behavior;
  return {
    ...behavior,
    tick: told(tick),
    onStart: told(onStart),
    onHalted: told(onHalted),
    settledAt: settledAt && (() => (simulation.isLive && simulation.timers.endedInTime(node) ? -1 : undefined)),
  };
}

/** The same definition, telling the simulation when the code of a control begins or a long-running action starts. */
export function defineWatched(node: NodeRecord, definition: Definition, simulation: Simulation): Definition {
  const { id, kind } = definition;
  const isFree = simulation.free[node.index] !== undefined;
  const behavior = isFree ? definition.behavior : withTimer(node, definition, simulation);
  const { tick, onStart } = behavior;
  if (node.children.length > 0 && tick !== undefined) {
    const isRandom = definition === RandomSequence || definition === RandomFallback;
    const watched = (context: ParentContext, env: unknown): unknown => {
      if (isRandom) chooseOrder(node, context, simulation);
      simulation.calls.begin(node, context);
      return tick(context, env);
    };
    return define(id, kind, { ...behavior, tick: watched });
  }
  if (onStart === undefined || isFree) return definition;
  const watched = (context: ActionContext, env: unknown): unknown => {
    simulation.note(node, STARTED | RAN);
    return onStart(context, env);
  };
  return define(id, kind, { ...behavior, onStart: watched });
}
