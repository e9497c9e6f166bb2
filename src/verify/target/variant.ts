import type { Ports } from "../../blackboard/ports.ts";
import type { Children, ParentContext } from "../../define/context.ts";
import { type Behavior, type Callback, type Definition, define } from "../../define/definition.ts";
import type { Spare } from "../../engine/probe.ts";
import type { TickResult } from "../../model/status.ts";
import { viewOf } from "../watched-behavior.ts";

/** A timer that acts between two ticks. */
export interface Thread {
  readonly isDue: (context: ParentContext) => boolean;
  readonly fire: (context: ParentContext) => void;
}

/** How the target runs a node, where Tickwood does otherwise. */
export interface Variant {
  readonly definition?: Definition;
  /** Which children it leaves as they are, where the laws would reset them. */
  readonly spare?: Spare;
  readonly thread?: Thread;
  /** Called before each of its ticks, and after each of its children's. */
  readonly before?: () => void;
  readonly afterChild?: (status: TickResult) => void;
}

/** The context of a parent with this state and memory. */
export type Parent<State = unknown, Memory = unknown> = ParentContext<Ports, State, Memory>;

/** A definition with some parts replaced. */
export function altered({ id, kind, behavior }: Definition, changes: Behavior): Definition {
  return define(id, kind, { ...behavior, ...changes });
}

/** A parent with the same ports and a policy of its own, which `sweeps` unless it says otherwise. */
export function withPolicy({ id, kind, behavior: { ports, children } }: Definition, policy: Behavior): Definition {
  return define(id, kind, { ports, children, sweeps: true, ...policy });
}

/** A parent whose `tick` sees some fields of its context replaced. */
export function seeing(definition: Definition, fields: (context: Parent) => Partial<Parent>): Definition {
  const tick = definition.behavior.tick as Callback;
  return altered(definition, { tick: (context, env) => tick(viewOf(context, fields(context)), env) });
}

/** A parent whose `tick` reaches its children through other methods. */
export function withChildren(definition: Definition, methods: (context: Parent) => Partial<Children>): Definition {
  return seeing(definition, (context) => {
    const { children } = context;
    const usual: Children = {
      length: children.length,
      tick: (index, options) => children.tick(index, options),
      status: (index) => children.status(index),
      reset: (index, cause) => children.reset(index, cause),
      expire: (index, deadline) => children.expire(index, deadline),
    };
    return { children: Object.assign(usual, methods(context)) };
  });
}
