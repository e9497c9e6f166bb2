import type { NodeRecord } from "../../engine/node-record.ts";
import type { LooseProbe } from "../../engine/probe.ts";
import type { TickResult } from "../../model/status.ts";
import type { Rules } from "./rules.ts";
import { altered, type Parent, type Thread, type Variant, withPolicy } from "./variant.ts";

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
  const timerOf = (context: Parent): Timer => context[place] as Timer;
  function isDue(context: Parent): boolean {
    const { deadline } = timerOf(context);
    const isSet = deadline !== undefined && (place === "memory" || context.children.status() === "RUNNING");
    return isSet && context.reached(deadline);
  }
  function fire(context: Parent): void {
    Object.assign(timerOf(context), { deadline: undefined, hasHalted: context.children.status() === "RUNNING" });
    context.children.reset(0, "timeout");
  }
  /** Reading the time sets the timer, and one of no length is over. */
  function set(context: Parent, hasStarted: boolean): void {
    const msec = hasStarted ? (context.inputs.msec as number) : 0;
    const timer = Object.assign(timerOf(context), noTimer(), { hasStarted });
    const deadline = context.now + msec;
    if (msec > 0) timer.deadline = deadline;
  }
  function tick(context: Parent): TickResult {
    const timer = timerOf(context);
    if (!timer.hasStarted) set(context, true);
    else if (context.children.status() === "RUNNING" && isDue(context)) fire(context);
    const status = timer.hasHalted ? context.fail("timed out") : context.children.tick();
    if (status !== "RUNNING") set(context, false);
    return status;
  }
  const ms = (context: Parent): number => (timerOf(context).hasStarted ? (context.inputs.msec as number) : 0);
  const timer = { ms, lasts: place === "memory" ? "always" : undefined } as const;
  return { definition: withPolicy(definition, { [place]: noTimer, timer, tick }), thread: { isDue, fire } };
}

/** A wait of no time may be over within the first tick, since a thread ends it. In 4.8 every wait is of no time. */
export function delay(node: NodeRecord, rules: Rules): Variant {
  const { definition } = node;
  const ignoresPort = rules.release.target === "btcpp-4.8";
  function tick(context: Parent<{ deadline?: number }>, env: unknown): unknown {
    const { state } = context;
    if (state.deadline === undefined && (ignoresPort || context.inputs.delay_msec === 0)) {
      state.deadline = 0;
      if (rules.simulation.choose({ about: "race", node }, [true, false])) return "RUNNING";
    }
    return definition.behavior.tick?.(context, env);
  }
  return { definition: altered(definition, { tick }) };
}

/** The threads of a tree's Timeouts. */
export class Threads {
  private readonly all: (readonly [NodeRecord, Thread])[] = [];
  private readonly rules: Rules;
  /** Whether it can matter which of two fires first. */
  private readonly haveOrder: boolean;

  constructor(rules: Rules) {
    const actsOnHalt = ({ id, guards }: NodeRecord): boolean => guards?._onHalted !== undefined || id === "TryCatch";
    this.rules = rules;
    this.haveOrder = !rules.since("btcpp-4.5") || rules.simulation.blueprint.records.some(actsOnHalt);
  }

  add(node: NodeRecord, thread: Thread): void {
    this.all.push([this.rules.running(node), thread]);
  }

  /** Fires those that have become due since the last tick. */
  fire(probe: LooseProbe): void {
    const { simulation } = this.rules;
    const mayBeSet = (node: NodeRecord): boolean => this.rules.isRunning(node) || node.behavior.memory !== undefined;
    let due = this.all.filter(([node, { isDue }]) => mayBeSet(node) && probe.actAs(node, isDue));
    while (due.length > 0) {
      const uids = (this.haveOrder ? due : due.slice(0, 1)).map(([{ uid }]) => uid);
      const first = simulation.choose({ about: "order", node: due[0][0] }, uids);
      const [node, { fire }] = due[uids.indexOf(first)];
      probe.actAs(node, fire);
      due = due.filter(([other]) => other !== node && mayBeSet(other));
    }
  }
}
