import type { ActionContext, ParentContext } from "../define/context.ts";
import { type Definition, define } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { Backoff } from "../nodes/backoff.ts";
import { RandomFallback, RandomSequence } from "../nodes/controls/random-series.ts";
import type { Simulation } from "./simulation.ts";
import { RAN, STARTED } from "./watches.ts";

// The definitions of the nodes that run for real, which tell the simulation what they do.

/** A context with some fields replaced. An object that inherited from it would slow the engine's own use of it. */
export function viewOf(context: ParentContext, fields: Partial<ParentContext>): ParentContext {
  return new Proxy(context, { get: (_, name) => (Object.hasOwn(fields, name) ? fields : context)[name as never] });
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
      // Its timer allows for whatever its random numbers cut from a wait.
      return tick(definition === Backoff ? viewOf(context, { random: () => 0 }) : context, env);
    };
    return define(id, kind, { ...behavior, tick: watched });
  }
  if (onStart === undefined || simulation.free[node.index] !== undefined) return definition;
  const watched = (context: ActionContext, env: unknown): unknown => {
    simulation.note(node, STARTED | RAN);
    return onStart(context, env);
  };
  const settledAt = (): number | undefined =>
    simulation.isLive && simulation.timers.endedInTime(node) ? -1 : undefined;
  return define(id, kind, { ...behavior, onStart: watched, settledAt: behavior.settledAt && settledAt });
}
