import type { Ports } from "../blackboard/ports.ts";
import type { Result, TickResult } from "../model/status.ts";
import { ACTION_CALLBACKS, checkSpec, NODE_CALLBACKS } from "./check-spec.ts";
import type { ActionContext, Context } from "./context.ts";
import { define, type LeafDefinition, type Timer } from "./definition.ts";
import type { EditSpec } from "./edit.ts";

/** The ports of a node that declares none. */
export type NoPorts = Record<never, never>;

/** A result, a boolean for SUCCESS or FAILURE, or nothing for SUCCESS. */
// biome-ignore lint/suspicious/noConfusingVoidType: a callback with no return statement returns void.
export type Outcome = Result | boolean | void;

/** What any node may declare. */
export interface NodeSpec<P extends Ports, State, Memory> extends EditSpec<P, State, Memory> {
  readonly ports?: P;
  /** One line for palettes and editors. */
  readonly description?: string;
  /** Makes the `state` of each activation. */
  readonly state?: () => State;
  /** Makes the `memory` that outlasts activations. */
  readonly memory?: () => Memory;
  /** `tree.halt()` clears that too, even while the node is not running. */
  readonly forgetsOnHalt?: boolean;
  /** `false`: nobody waits for the work that this node leaves behind. */
  readonly windDown?: boolean;
  /** How long that work may take, in place of the tree's `windDownMs`. */
  readonly windDownMs?: number;
}

/** What `condition` takes. */
export interface ConditionSpec<P extends Ports, Env, State, Memory> extends NodeSpec<P, State, Memory> {
  readonly tick: (context: Context<P, State, Memory>, env: Env) => Result | boolean;
  /** Says why there can be no answer yet, if so. The condition is then RUNNING, and `tick` is not called. `""` is not reported. */
  readonly waitsFor?: (context: Context<P, State, Memory>, env: Env) => string | undefined;
}

/** What `syncAction` takes. */
export interface SyncActionSpec<P extends Ports, Env, State, Memory> extends NodeSpec<P, State, Memory> {
  readonly tick: (context: Context<P, State, Memory>, env: Env) => Outcome;
  /** It takes over what the displaced branch controls, so that branch is halted first. */
  readonly preempts?: boolean;
}

/** What any long-running action may declare. */
export interface ActionSpec<P extends Ports, Env, State, Memory> extends NodeSpec<P, State, Memory> {
  /** Asked before anything is halted. `false` or `fail(reason)` is FAILURE, and the action does not start. */
  readonly canStart?: (context: Context<P, State, Memory>, env: Env) => boolean | "FAILURE";
  /** Stops the work. A promise from it is a wind-down, which the next action waits for. */
  readonly onHalted?: (context: ActionContext<P, State, Memory>, env: Env) => unknown;
  /** `false`: it starts although halted nodes are still winding down. */
  readonly waitForHalts?: boolean;
  /** After a pause or a restored snapshot it starts again or, if it must not be repeated, fails. */
  readonly onInterrupted?: "restart" | "fail";
}

/** What `statefulAction` takes. */
export interface StatefulActionSpec<P extends Ports, Env, State, Memory>
  extends Omit<ActionSpec<P, Env, State, Memory>, "onInterrupted"> {
  readonly onStart: (context: ActionContext<P, State, Memory>, env: Env) => TickResult | boolean;
  readonly onRunning: (context: ActionContext<P, State, Memory>, env: Env) => TickResult | boolean;
  /** The tree's time at which the work ended, if it has. A halt then takes the result of `onRunning`, not to lose it. */
  readonly settledAt?: (context: ActionContext<P, State, Memory>, env: Env) => number | undefined;
  readonly timer?: Timer<ActionContext<P, State, Memory>>;
  /** The displaced branch is always halted first, even if this action has declined before. */
  readonly preempts?: boolean;
  /** `onStart` always gives RUNNING, so the action is never tried first. */
  readonly outlastsStart?: boolean;
  /** Its `state` is JSON and is all that it needs, so a restored snapshot goes on with `onRunning`. */
  readonly restorable?: boolean;
  /**
   * After a pause or a restored snapshot it starts again or, if it must not be repeated, fails.
   * `continue` is for an action that only waits: it is restorable, and a pause does not halt it.
   */
  readonly onInterrupted?: "restart" | "fail" | "continue";
}

/** Defines a node that answers a question within its call. */
export function condition<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: ConditionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["tick"], [...NODE_CALLBACKS, "waitsFor"]);
  return define(id, "condition", spec);
}

/** Defines an action that does its work within its call. */
export function syncAction<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: SyncActionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["tick"], NODE_CALLBACKS);
  return define(id, "syncAction", spec);
}

/** Defines an action that starts, is polled on each tick, and finishes or is halted. */
export function statefulAction<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: StatefulActionSpec<P, Env, State, Memory>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["onStart", "onRunning"], [...ACTION_CALLBACKS, "settledAt"]);
  return define(id, "action", { ...spec, tick: spec.onRunning });
}
