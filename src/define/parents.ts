import type { Inputs, Ports } from "../blackboard/ports.ts";
import type { Result, TickResult } from "../model/status.ts";
import { checkSpec, NODE_CALLBACKS } from "./check-spec.ts";
import type { ParentContext } from "./context.ts";
import { type DecoratorDefinition, define, type ParentDefinition, type Timer } from "./definition.ts";
import type { NodeSpec, NoPorts } from "./leaves.ts";

/** What `decorator` takes. The engine halts and resets children, so `tick` is policy only. */
export interface DecoratorSpec<P extends Ports, Env, State, Memory> extends NodeSpec<P, State, Memory> {
  readonly tick: (context: ParentContext<P, State, Memory>, env: Env) => TickResult | boolean;
  /**
   * While a child is RUNNING, `tick` would only tick that child, until an input changes or a time comes that it gave to
   * `wakeAt` or `reached`. Ticks then pass it by. It is called when the child has a result, which `children.tick` gives.
   */
  readonly waits?: boolean;
  /**
   * It ticks each RUNNING child that it passes, and its local variables follow from its inputs, state and memory, its
   * children's statuses and how many were SKIPPED. That lets `verify` merge more states; the engine ignores it.
   */
  readonly sweeps?: boolean;
  readonly timer?: Timer<ParentContext<P, State, Memory>>;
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
  /** Asked in a halt: the children that must still run to their results, in order. Tick them with `cleanup: true`. */
  readonly cleanupChild?: (
    context: ParentContext<P, State, Memory>,
    env: Env,
  ) => number | readonly number[] | undefined;
  /** Asked in a halt: a child that gets one tick within it and is then halted too, unless it has already begun. */
  readonly lastTickChild?: (context: ParentContext<P, State, Memory>, env: Env) => number | undefined;
}

/** A control with no callback: it ticks its children in order until one ends the series. */
export interface SeriesSpec {
  readonly description?: string;
  /** The result on which it goes on to the next child. It is also the result after the last. */
  readonly proceedOn: "SUCCESS" | "FAILURE";
  /** Starts from the first child on every tick, and a child that runs displaces the later ones. */
  readonly reactive?: boolean;
}

/** A control with no callback in the tick: each result of a child leads to a later child, or to its own result. */
export interface BranchSpec
  extends Pick<ControlSpec<NoPorts, unknown, undefined, undefined>, "description" | "children"> {
  /** It is asked at load, for each child and each result. The first child is ticked first. */
  readonly next: (index: number, result: Result, childCount: number) => number | Result;
}

/** How many results end a control that ticks its children together. It also fails once too few can succeed. */
export interface Quorum {
  readonly successes: number;
  readonly failures: number;
  /** A child that is skipped counts as a success. */
  readonly skipsSucceed?: boolean;
}

type Counting<P extends Ports> = Pick<
  DecoratorSpec<P, unknown, undefined, undefined>,
  "ports" | "description" | "check"
>;

/** A control that ticks all its unfinished children, and halts the rest once its quorum is reached. */
export interface QuorumSpec<P extends Ports> extends Counting<P> {
  /** It depends on its arguments alone. */
  readonly quorum: (inputs: Inputs<P>, childCount: number) => Quorum;
}

/** A decorator that runs its child again after one result. After the last round that is its own result too. */
export interface LoopSpec<P extends Ports> extends Counting<P> {
  readonly repeatOn: "SUCCESS" | "FAILURE";
  /** How many rounds there are, or -1 for no end. It depends on the inputs alone. */
  readonly rounds: (inputs: Inputs<P>) => number;
  /**
   * When the tick ends between two rounds: after one that took no time, unless given. With `always`, a child that is
   * skipped is tried again too. With `never`, an endless loop still ends it after a round that took no time.
   */
  readonly endsTick?: "always" | "afterInstantRound" | "never";
}

/** A decorator with no callback: it ticks its child and replaces the result. */
export interface MappingSpec {
  readonly description?: string;
  readonly results: { readonly SUCCESS?: Result; readonly FAILURE?: Result };
}

const POLICY_CALLBACKS = [...NODE_CALLBACKS, "onHalted", "check", "counts"];

/** Defines a policy over several children. */
export function control<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: ControlSpec<P, Env, State, Memory> | SeriesSpec | BranchSpec | QuorumSpec<P>,
): ParentDefinition<P, Env> {
  const callback = ["next", "quorum"].find((name) => name in Object(spec)) ?? "tick";
  const required = spec && "proceedOn" in spec ? [] : [callback];
  checkSpec(
    id,
    spec,
    required,
    required[0] === "tick" ? [...POLICY_CALLBACKS, "cleanupChild", "lastTickChild"] : ["check"],
  );
  return define(id, "control", "quorum" in spec ? { ...spec, concurrent: true } : spec);
}

/** Defines a policy over one child. */
export function decorator<P extends Ports = NoPorts, Env = unknown, State = undefined, Memory = undefined>(
  id: string,
  spec: DecoratorSpec<P, Env, State, Memory> | MappingSpec | LoopSpec<P>,
): DecoratorDefinition<P, Env> {
  const required = spec && "results" in spec ? [] : [spec && "repeatOn" in spec ? "rounds" : "tick"];
  checkSpec(id, spec, required, required[0] === "tick" ? POLICY_CALLBACKS : ["check"]);
  return define(id, "decorator", "results" in spec ? { ...spec, proceedOn: "SUCCESS" } : spec);
}
