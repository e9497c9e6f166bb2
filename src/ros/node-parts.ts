import {
  type ActionSpec,
  type Context,
  checkCallbacks,
  type Inputs,
  type Outcome,
  type Ports,
  type Result,
} from "../index.ts";
import type { RosEnv } from "./needs.ts";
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
  /** The lifecycle node that has the server. While that is not active, or once it has died, this fails at once. */
  readonly node?: FromInputs<P, string>;
}

/** Checks a definition's callbacks and its `type`, since a bridge reports a wrong type late, or only in its own log. */
export function checkRosSpec(
  id: string,
  spec: { readonly type: string },
  kind: "action" | "srv" | "msg",
  callbacks: readonly string[],
): void {
  const { type } = spec;
  checkCallbacks(id, spec, callbacks);
  if (new RegExp(`^\\w+/${kind}/\\w+$`).test(type)) return;
  throw new TypeError(`The type of ${id} is "${type}". Write it in full, as package/${kind}/Name.`);
}

/** The parts of a spec that go to the engine as they are. A ROS node never finishes in its starting tick. */
export function engineOptions<P extends Ports>(spec: RosNodeSpec<P>) {
  const { ports, description, windDown, windDownMs, waitForHalts, onInterrupted } = spec;
  return { ports, description, windDown, windDownMs, waitForHalts, onInterrupted, outlastsStart: true };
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
