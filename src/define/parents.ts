import type { Inputs, Ports } from "../blackboard/ports.ts";
import type { Result, TickResult } from "../model/status.ts";
import { checkSpec } from "./check-spec.ts";
import type { ParentContext } from "./context.ts";
import { define, type Element, type ParentDefinition } from "./definition.ts";
import type { NodeSpec, NoPorts } from "./leaves.ts";

/** What `decorator` takes. The engine halts and resets children, so `tick` is policy only. */
export interface DecoratorSpec<P extends Ports, Env, State, Memory> extends NodeSpec<P, State, Memory> {
  readonly tick: (context: ParentContext<P, State, Memory>, env: Env) => TickResult;
  /**
   * While the children that it left RUNNING stay so, and its inputs stay the same, `tick` would only tick them, in order.
   * The engine then does that itself, and calls `tick` when one of them has a result, which `children.tick` gives.
   */
  readonly waits?: boolean;
  /** Runs after the children were halted. */
  readonly onHalted?: (context: ParentContext<P, State, Memory>, env: Env) => unknown;
  /** Says at load what is wrong with the inputs that were given as literals, if anything. */
  readonly check?: (literals: Partial<Inputs<P>>, childCount: number) => string | undefined;
  /**
   * A field of its state counts from 0, by at most one for each tick of a child, and is only compared with this limit.
   * That lets `verify` explore a huge limit; the engine ignores it.
   */
  readonly counts?: (literals: Partial<Inputs<P>>) => { readonly field: string; readonly limit: number | undefined };
}

/** What `control` takes. */
export interface ControlSpec<P extends Ports, Env, State, Memory> extends DecoratorSpec<P, Env, State, Memory> {
  /** How many children it takes: at least one, unless it says otherwise. */
  readonly children?: { readonly min?: number; readonly max?: number };
  /** Its branches are independent, so none waits for the wind-down of another. */
  readonly concurrent?: boolean;
  /**
   * It goes through its children in order, ticks each RUNNING one that it passes, and its local variables follow from
   * its inputs, their statuses and how many were SKIPPED. That lets `verify` merge more states; the engine ignores it.
   */
  readonly sweeps?: boolean;
  /** The index of a child that gets one tick on a halt, other than by a pause, unless it has already begun. */
  readonly cleanupChild?: (context: ParentContext<P, State, Memory>, env: Env) => number | undefined;
}

/** A control with no callback: it ticks its children in order until one ends the series. */
export interface SeriesSpec {
  readonly description?: string;
  /** The result on which it goes on to the next child. It is also the result after the last. */
  readonly proceedOn: "SUCCESS" | "FAILURE";
  /** Starts from the first child on every tick, and a child that runs displaces the later ones. */
  readonly reactive?: boolean;
}

/** A decorator with no callback: it ticks its child and replaces the result. */
export interface MappingSpec {
  readonly description?: string;
  readonly results: { readonly SUCCESS?: Result; readonly FAILURE?: Result };
}

/** Defines a policy over several children. */
export function control<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: ControlSpec<P, Env, State, Memory> | SeriesSpec,
): ParentDefinition<P, Env> {
  checkSpec(id, spec, ...(spec && "proceedOn" in spec ? [] : ["tick"]));
  return define(id, "control", spec);
}

/** Defines a policy over one child. */
export function decorator<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: DecoratorSpec<P, Env, State, Memory> | MappingSpec,
): ParentDefinition<P, Env, readonly [Element<never>]> {
  checkSpec(id, spec, ...(spec && "results" in spec ? [] : ["tick"]));
  return define(id, "decorator", "results" in spec ? { ...spec, proceedOn: "SUCCESS" } : spec);
}
