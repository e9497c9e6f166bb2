import { select } from "../../stand-ins/select.ts";
import type { Lessons } from "../lessons.ts";
import type { Response } from "../options.ts";
import type { Simulation, TickEnd } from "../simulation.ts";
import { RAN, SUCCEEDED } from "../watches.ts";
import { testOf } from "./facts.ts";
import { Fairness } from "./fairness.ts";
import { Formula } from "./formula.ts";
import type { Term } from "./terms.ts";
import { isCondition, truthsOf } from "./truths.ts";

/** Where a state between ticks stands: nothing is owed; something has been for a while; or, besides, every wait has ended. */
export type Debt = "none" | "owed" | "overdue";

/** Something that the tree must come to do. A run that repeats an `overdue` state, and owes it all the while, never does. */
export interface Obligation {
  endTick(end: TickEnd): void;
  debt(): Debt;
  /** What such a run shows. */
  readonly neverMet: string;
}

export function obligeToEnd(simulation: Simulation, lessons: Lessons): Obligation {
  const fairness = new Fairness(simulation, lessons);
  const owed = simulation.watches.register(true);
  return {
    neverMet: "the tree can run for ever, although every action ends",
    endTick({ status }) {
      owed.seen = Number(status === "RUNNING");
      if (owed.seen === 0) fairness.reset();
      else fairness.endTick();
    },
    debt: () => (owed.seen === 0 ? "none" : fairness.hasGoneRound ? "overdue" : "owed"),
  };
}

export function nameOfResponse([trigger, response, within]: Response): string {
  const limit = within === undefined ? "" : "ms" in within ? `:${within.ms}ms` : `:${within.ticks}`;
  return `responds ${trigger}:${response}${limit}`;
}

/** An expression or a condition is so in a tick. Of several conditions, `quantifier` says how many must be. */
function stateOf(term: Term, quantifier: "some" | "every", simulation: Simulation): (() => boolean) | undefined {
  if (term instanceof Formula) return testOf(term, simulation);
  const { selector, isNegated } = term;
  if (!isNegated && !select(simulation.blueprint, selector).every((node) => isCondition(node, simulation)))
    return undefined;
  const tests = truthsOf(selector, simulation).map((truth) => {
    const wasSo = truth.watch(!isNegated);
    return () => wasSo() || truth.value() === !isNegated;
  });
  return () => tests[quantifier]((test) => test());
}

// What has happened in a tick, as bits.
const TRIGGERED = 1;
const RESPONDED = 2;
const RESPONDED_SINCE = 4;

/** Gives, at the end of each tick, what has happened in it. */
function followEvents([trigger, response]: Response, simulation: Simulation): (isOwed: boolean) => number {
  const { terms, watches, blueprint } = simulation;
  const happened = watches.register(false);
  const isTriggered = stateOf(terms.term(trigger), "some", simulation);
  const isAnswered = stateOf(terms.term(response), "every", simulation);
  const onTrigger = (): void => {
    happened.seen = (happened.seen | TRIGGERED) & ~RESPONDED_SINCE;
  };
  const onResponse = (): void => {
    happened.seen |= RESPONDED | RESPONDED_SINCE;
  };
  if (isTriggered === undefined) watches.add(select(blueprint, trigger), { events: SUCCEEDED, onEvent: onTrigger });
  if (isAnswered === undefined) watches.add(select(blueprint, response), { events: RAN, onEvent: onResponse });
  return (isOwed) => {
    if ((happened.seen & RESPONDED) === 0 && !isOwed && isTriggered?.()) happened.seen |= TRIGGERED;
    if ((isOwed || (happened.seen & TRIGGERED) !== 0) && isAnswered?.()) onResponse();
    return happened.seen;
  };
}

export function obligeToRespond(
  claim: Response,
  simulation: Simulation,
  lessons: Lessons,
  violate: (message: () => string) => void,
): Obligation {
  const [trigger, response, within] = claim;
  const { timers, watches } = simulation;
  const limitMs = within !== undefined && "ms" in within ? within.ms : undefined;
  const limitTicks = within !== undefined && "ticks" in within ? within.ticks : undefined;
  const fairness = within === undefined ? new Fairness(simulation, lessons) : undefined;
  const takeEvents = followEvents(claim, simulation);
  /** In how many ticks the response has been missing. With no limit on ticks, 2 stands for all higher numbers. */
  const age = watches.register(true);
  const missing = `${response} does not follow ${trigger}`;

  function settle(): void {
    age.seen = 0;
    fairness?.reset();
    if (limitMs !== undefined) timers.stopStopwatch();
  }
  function fail(how: string): void {
    violate(() => `${missing} ${how}`);
    settle();
  }
  return {
    neverMet: `${missing}, although every action ends`,
    endTick({ status }) {
      const happened = takeEvents(age.seen > 0);
      if (age.seen > 0 && limitMs !== undefined && timers.mayBeLate()) fail(`within ${limitMs} ms`);
      else if (age.seen > 0 && (happened & RESPONDED) !== 0) settle();
      if (age.seen > 0) {
        age.seen = limitTicks === undefined ? 2 : age.seen + 1;
        fairness?.endTick();
      } else if ((happened & (TRIGGERED | RESPONDED_SINCE)) === TRIGGERED) {
        age.seen = 1;
        if (limitMs !== undefined) timers.startStopwatch(limitMs);
      }
      if (age.seen > 0 && status !== "RUNNING") fail("before the tree ends");
      else if (age.seen > (limitTicks ?? Infinity))
        fail(limitTicks === 0 ? "in the same tick" : `within ${limitTicks} ${limitTicks === 1 ? "tick" : "ticks"}`);
    },
    debt: () => (age.seen < 2 || limitTicks !== undefined ? "none" : fairness?.hasGoneRound ? "overdue" : "owed"),
  };
}
