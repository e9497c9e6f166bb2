import type { Definition } from "../../define/definition.ts";
import { literalsOf, type NodeRecord } from "../../engine/node-record.ts";
import type { TickResult } from "../../model/status.ts";
import { WAITED } from "../watches.ts";
import type { Rules } from "./rules.ts";
import { altered, type Parent, seeing, type Variant, withPolicy } from "./variant.ts";

const ENDLESS = -1;

/** How many rounds a Repeat or its kin has played. */
export function roundsOf(node: NodeRecord, rules: Rules): number {
  return (rules.simulation.probe.stateOf(rules.running(node)) as { rounds: number }).rounds;
}

/** In 3.8 no round ends the tick. The search meets a state again within it, or else finds that it may never end. */
function spinning(node: NodeRecord, rules: Rules): Definition {
  const { definition, behavior } = node;
  // A tick that goes round for ever starts nothing new, but a property that waits for something would not see it.
  function isAwaited(): boolean {
    const { watches, timers } = rules.simulation;
    return watches.wants(node, WAITED) || timers.clocks.all.some(({ id }) => id < 0);
  }
  function tick({ children, state }: Parent<{ mayBeEndless: boolean }>): TickResult {
    for (;;) {
      state.mayBeEndless = children.status() !== "RUNNING" && isAwaited();
      const status = children.tick();
      if (status === behavior.repeatOn && state.mayBeEndless) rules.part(node, "may go round for ever within one tick");
      state.mayBeEndless = false;
      if (status !== behavior.repeatOn) return status;
      children.reset();
    }
  }
  return withPolicy(definition, { state: () => ({ mayBeEndless: false }), tick });
}

/** Repeat and RetryUntilSuccessful. */
export function repeat(node: NodeRecord, rules: Rules): Variant {
  const { behavior, bindings } = node;
  const [{ slot }] = bindings;
  const isOld = rules.release.format === 3;
  const literal = behavior.rounds?.(literalsOf(node) as never) as number;
  if (isOld && literal === ENDLESS) return { definition: spinning(node, rules) };
  if (literal > 0 || literal === ENDLESS) return {};
  const { simulation } = rules;
  const limit = (): number => (slot < 0 ? literal : Number(simulation.probe.store.read(slot)));
  function before(): void {
    const isRunning = rules.isRunning(node);
    const rounds = isRunning ? roundsOf(node, rules) : 0;
    if (limit() === ENDLESS) {
      if (isOld) rules.part(node, "repeats for ever, so its tick may never end", "Write -1 in its port.");
    } else if (rounds >= limit() && rules.isRunning(node.children[0])) {
      rules.part(node, "ends because its limit was lowered, and leaves its child running");
    } else if (rounds >= limit() && !isRunning && !isOld && !rules.since("btcpp-4.7")) {
      rules.part(node, "has a limit of 0 rounds, so it is SKIPPED");
    }
  }
  function afterChild(status: TickResult): void {
    if (status !== "FAILURE" || behavior.repeatOn !== status || !rules.since("btcpp-4.7")) return;
    const [known] = simulation.probe.localsOf(rules.running(node)) as [number];
    if (limit() !== known) rules.part(node, "reads its limit again after an attempt that has changed it");
  }
  return { before, afterChild };
}

/** LoopInt and its kin. Before 4.7 one uses its list up for good. */
export function loop(node: NodeRecord, rules: Rules, definition: Definition): Variant {
  const isUsedUp = !rules.since("btcpp-4.7");
  const looping = seeing(definition, ({ state, memory, repeated }) => {
    if (node.bindings[0].constant === undefined)
      rules.part(node, "has no list of its own, and may use up a shared one");
    else if (repeated) rules.part(node, "is ticked again without a reset");
    return { state: isUsedUp ? memory : state };
  });
  return { definition: isUsedUp ? altered(looping, { state: undefined, memory: definition.behavior.state }) : looping };
}
