import type { Blueprint } from "../../compile/blueprint.ts";
import { didYouMean } from "../../model/suggest.ts";
import type { TreeEvent } from "../../observe/events.ts";
import { outlineOf } from "../../observe/outline.ts";
import { preview } from "../../observe/preview.ts";
import { Recording } from "../../observe/recording.ts";
import { watchEvents } from "../../observe/watch.ts";
import { shortLabels } from "../../stand-ins/short-labels.ts";
import { labelOfEntry } from "../entries/entry-plan.ts";
import { UNDECIDED } from "../entries/open-blackboard.ts";
import { Key } from "../key.ts";
import { Lessons } from "../lessons.ts";
import { type Claims, checkOptions, type Setting, searchesOf } from "../options.ts";
import type { Obligation } from "../properties/obligations.ts";
import { Properties } from "../properties/properties.ts";
import { Simulation } from "../simulation.ts";
import { States } from "../states.ts";
import { Schedule } from "../time/schedule.ts";
import { Guesses } from "./guesses.ts";
import { type Answers, Narrator, type ReplayedTick, type Script, SUFFIXES } from "./narrator.ts";

/** How far apart a recording shows the ticks, where no timer says more. */
const PERIOD_MS = 100;

/** One run of a tree. */
export interface Replay {
  readonly ticks: readonly ReplayedTick[];
  /** Each property that the run violates, with how. */
  readonly violations: readonly string[];
  /** Why the run was given up, or may not be one that the target makes. */
  readonly reasons: readonly string[];
  /** For the viewer: `formatRecording` from `tickwood/observe` makes a file of it. */
  readonly recording: Recording;
}

/** Says after each tick whether the run has come back to a state, with its obligation unmet all the while. */
function watchForLoop(simulation: Simulation, obligation: Obligation): () => boolean {
  const states = new States(simulation);
  const overdue = new Set<string>();
  return () => {
    const debt = obligation.debt();
    if (debt === "none") overdue.clear();
    return debt === "overdue" && overdue.size === overdue.add(states.key().sealBounds().text).size;
  };
}

/** An entry that nothing has read yet may hold any value. The search marks it with a symbol, which means nothing to a user. */
function inWords(event: TreeEvent): TreeEvent {
  return event.type === "write" && event.value === preview(UNDECIDED) ? { ...event, value: "(any value)" } : event;
}

/** Plays so many ticks of a script. */
export function play(
  blueprint: Blueprint<never>,
  options: Claims & Setting,
  claims: Claims,
  lessons: Lessons,
  length: number,
  script: Script,
): Replay & { readonly guesses: Guesses } {
  const narrator = new Narrator(blueprint, script);
  const simulation = new Simulation(blueprint, options, lessons, narrator);
  const violations = new Set<string>();
  const { obligation } = new Properties(simulation, claims, lessons, (property, message) =>
    violations.add(`${property}: ${message()}`),
  );
  const hasLooped = obligation && watchForLoop(simulation, obligation);
  const guesses = new Guesses(simulation);
  narrator.onChoice = (question, answer) => guesses.hear(question, answer, narrator.ticks.length);
  const schedule = new Schedule();
  const { tree, timers } = simulation;
  timers.clocks.schedule = schedule;
  tree.observe(narrator.hear, {
    onTick() {
      narrator.isOver = true;
    },
  });
  const events: TreeEvent[] = [];
  watchEvents(tree, (event) => events.push(inWords(event)));
  for (let tick = 0; tick < length; tick++) {
    const status = simulation.tick()?.status ?? "IDLE";
    narrator.endTick(status);
    if (hasLooped?.()) violations.add(`${obligation?.property}: ${obligation?.neverMet}`);
    // What BehaviorTree.CPP does after an error is not modelled.
    if (status === "IDLE" && simulation.model !== undefined) break;
    if (options.once && status !== "RUNNING") break;
  }

  const times = schedule.solve();
  guesses.delayMs = times.delay;
  const isTimed = times.ticks.some((time) => time > 0);
  const recording = new Recording(outlineOf(tree.blueprint));
  for (const event of events)
    recording.append({ ...event, time: isTimed ? (times.ticks[event.tick - 1] ?? 0) : event.tick * PERIOD_MS });
  return {
    ticks: narrator.ticks.map((tick, index) => (isTimed ? { ...tick, time: times.ticks[index] } : tick)),
    violations: [...violations],
    reasons: [...simulation.doubts],
    guesses,
    recording,
  };
}

/** After a node was renamed, a run would otherwise go another way, and its test would pass. */
function checkLabels(blueprint: Blueprint<never>, ticks: readonly Answers[]): void {
  const subjects = [...shortLabels(blueprint), ...blueprint.layout.addresses.map(labelOfEntry)];
  const known = new Set(subjects.flatMap((subject) => Object.values(SUFFIXES).map((suffix) => subject + suffix)));
  const stray = ticks.flatMap(Object.keys).find((label) => !known.has(label));
  if (stray !== undefined) throw new RangeError(`The tree has no "${stray}" to answer for.${didYouMean(stray, known)}`);
}

export function playAnswers(
  blueprint: Blueprint<never>,
  options: Claims & Setting,
  claims: Claims,
  ticks: readonly Answers[],
): Replay {
  const lessons = new Lessons();
  const keys = new Key();
  for (;;) {
    const known = lessons.count;
    const left = ticks.map((answers) => new Map(Object.entries(answers).map(([label, list]) => [label, [...list]])));
    const { guesses, ...played } = play(blueprint, options, claims, lessons, ticks.length, (tick, label, choices) => {
      const answers = left[tick].get(label) ?? [];
      const wanted = answers.length === 0 ? undefined : keys.textOf(answers.shift());
      return Math.max(
        choices.findIndex((choice) => keys.textOf(choice) === wanted),
        0,
      );
    });
    if (lessons.count === known) return played;
  }
}

/** Plays one run on the engine, such as a counterexample of `verify`, and checks the properties in `options` on it. */
export function replay(blueprint: Blueprint<never>, options: Claims & Setting, ticks: readonly Answers[]): Replay {
  checkOptions(options);
  checkLabels(blueprint, ticks);
  const plays = searchesOf(options).map((claims) => playAnswers(blueprint, options, claims, ticks));
  const shown = plays.find(({ violations }) => violations.length > 0) ?? plays[0];
  return { ...shown, violations: plays.flatMap(({ violations }) => violations) };
}
