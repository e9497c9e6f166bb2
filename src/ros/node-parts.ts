import type { Inputs, Ports } from "../blackboard/ports.ts";
import type { Context } from "../define/context.ts";
import type { ActionSpec, Outcome } from "../define/leaves.ts";
import type { BaseContext } from "../engine/base-context.ts";
import type { Result } from "../model/status.ts";
import { type RosEnv, treeOf } from "./needs.ts";
import type { Ros } from "./ros.ts";

/** A fixed value, or one that comes from the node's inputs. */
export type FromInputs<P extends Ports, T> = T | ((inputs: Inputs<P>) => T);

export function resolve<P extends Ports, T extends string | number>(value: FromInputs<P, T>, inputs: Inputs<P>): T {
  return typeof value === "function" ? value(inputs) : value;
}

/** What any long-running ROS node may declare, as other actions do. */
export interface RosNodeSpec<P extends Ports>
  extends Omit<ActionSpec<P, RosEnv, unknown, unknown>, "state" | "memory"> {
  /** The interface, such as `nav2_msgs/action/NavigateToPose`. */
  readonly type: string;
}

/** Checks a definition's `type`, which a bridge would refuse only on the robot, and for a topic only in its own log. */
export function checkType(id: string, type: string, kind: "action" | "srv" | "msg"): void {
  if (new RegExp(`^\\w+/${kind}/\\w+$`).test(type)) return;
  throw new TypeError(`The type of ${id} is "${type}". Write it in full, as package/${kind}/Name.`);
}

/** Unless `canStart` declines, a ROS node never finishes in its starting tick, so it always halts what it displaces. */
export const OUTLASTS_START = { outlastsStart: true };

/** The parts of a spec that go to the engine as they are. */
export function engineOptions<P extends Ports>(spec: RosNodeSpec<P>) {
  const { ports, description, windDown, windDownMs, waitForHalts, onInterrupted } = spec;
  return { ports, description, windDown, windDownMs, waitForHalts, onInterrupted, ...OUTLASTS_START };
}

export function resultOf(outcome: Outcome): Result {
  return outcome === undefined || outcome === true ? "SUCCESS" : outcome === false ? "FAILURE" : outcome;
}

/** Wakes the tree when `isDue` comes to hold, unless the node has ended by then. */
export function wakeWhen(context: Pick<Context, "defer" | "wake">, ros: Ros, isDue: () => boolean): void {
  if (isDue()) return;
  const stop = ros.listen(() => {
    if (!isDue()) return;
    stop();
    context.wake();
  });
  context.defer(stop);
}

/** A number that grows whenever the entry behind one of these ports is written. */
export function writesTo(context: object, ports: readonly PropertyKey[]): number {
  const { versions } = treeOf(context);
  const { bindings } = (context as BaseContext).owner();
  return bindings.reduce((sum, { name, slot }) => sum + ((ports.includes(name) && versions[slot]) || 0), 0);
}
