import type { NodeRecord } from "../../engine/node-record.ts";
import type { TickResult } from "../../model/status.ts";
import type { Rules } from "./rules.ts";
import { altered, type Parent, type Variant, withPolicy } from "./variant.ts";

interface Timer {
  hasStarted: boolean;
  /** Unset once the timer has fired. */
  deadline: number | undefined;
  hasHalted: boolean;
}

const noTimer = (): Timer => ({ hasStarted: false, deadline: undefined, hasHalted: false });

/**
 * A thread halts the child when the time is up, and the next tick is FAILURE. In 3.8 a halt of the Timeout leaves that
 * thread's timer as it is, and the next start sets no new one.
 */
export function timeout({ definition }: NodeRecord, rules: Rules): Variant {
  const place = rules.since("btcpp-4.5") ? "state" : "memory";
  function fire(context: Parent): void {
    const { children } = context;
    const timer = context[place] as Timer;
    if (timer.deadline === undefined || !context.reached(timer.deadline)) return;
    timer.deadline = undefined;
    timer.hasHalted = children.status() === "RUNNING";
    children.reset(0, "timeout");
  }
  function tick(context: Parent): TickResult {
    const timer = context[place] as Timer;
    if (timer.hasStarted) fire(context);
    else {
      const msec = context.inputs.msec as number;
      Object.assign(timer, { hasStarted: true, deadline: msec > 0 ? context.now + msec : undefined });
    }
    const status = timer.hasHalted ? context.fail("timed out") : context.children.tick();
    if (status !== "RUNNING") Object.assign(timer, noTimer());
    return status;
  }
  const betweenTicks = (context: Parent): void => {
    if (place === "memory" || context.children.status() === "RUNNING") fire(context);
  };
  return { definition: withPolicy(definition, { [place]: noTimer, tick }), betweenTicks };
}

/** A wait of no time may be over within the first tick, since a thread ends it. In 4.8 every wait is of no time. */
export function delay(node: NodeRecord, rules: Rules): Variant {
  const { definition } = node;
  const ignoresPort = rules.release.target === "btcpp-4.8";
  function tick(context: Parent<{ deadline?: number }>, env: unknown): unknown {
    const { state } = context;
    if (state.deadline === undefined && (ignoresPort || context.inputs.delay_msec === 0)) {
      state.deadline = context.now + 0;
      if (rules.simulation.choose({ about: "race", node }, [true, false])) return "RUNNING";
    }
    return definition.behavior.tick?.(context, env);
  }
  return { definition: altered(definition, { tick }) };
}
