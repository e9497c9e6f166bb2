import { showValue } from "../../blackboard/literals.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Status } from "../../model/status.ts";
import { didYouMean } from "../../model/suggest.ts";
import { verbOf } from "../../observe/news.ts";
import { outlineOf } from "../../observe/outline.ts";
import { Recording } from "../../observe/recording.ts";
import { watchEvents } from "../../observe/watch.ts";
import type { Transition } from "../../run/observers.ts";
import { shortLabels } from "../../stand-ins/short-labels.ts";
import type { Chooser, Question } from "../choices.ts";
import { labelOfEntry } from "../entries/entry-plan.ts";
import { Key } from "../key.ts";
import { Lessons } from "../lessons.ts";
import { type Claims, checkOptions, type Setting } from "../options.ts";
import { Properties } from "../properties/properties.ts";
import { Simulation } from "../simulation.ts";

/** How far apart a recording shows the ticks. */
const PERIOD_MS = 100;

/**
 * What the world does in one tick: by a node's label its answers, by `{key}` an entry's values, and so on, each in
 * the order in which they are asked for. Where it is silent, a condition is true, an action runs on and no timer is due.
 */
export type Answers = Readonly<Record<string, readonly unknown[]>>;

/** One tick of a replay. */
export interface ReplayedTick {
  readonly answers: Answers;
  /** What the leaves did, in words and in order. */
  readonly events: readonly string[];
  readonly status: Status;
}

/** One run of a tree. */
export interface Replay {
  readonly ticks: readonly ReplayedTick[];
  /** Each property that the run violates, with how. */
  readonly violations: readonly string[];
  /** For the viewer: `formatRecording` from `tickwood/observe` makes a file of it. */
  readonly recording: Recording;
}

/** Gives the index of an option, in the tick of that index. */
export type Script = (tick: number, label: string, options: readonly unknown[]) => number;

const SUFFIXES = {
  answer: "",
  value: "",
  start: " can start",
  data: " has data",
  timer: " timer",
  turn: " is ticked",
  order: " order",
  count: " count",
  write: " is written",
  halt: " is halted",
  reset: " is reset",
  restart: " starts again",
};

/** Follows a script, and puts what happens into words. */
class Narrator implements Chooser {
  readonly ticks: ReplayedTick[] = [];
  private answers = new Map<string, unknown[]>();
  private events: string[] = [];
  /** The tree's part of the tick is over, and properties are asking. */
  isOver = false;
  private readonly labels: readonly string[];
  private readonly script: Script;

  constructor(blueprint: Blueprint<never>, script: Script) {
    this.labels = shortLabels(blueprint);
    this.script = script;
  }

  choose(question: Question, options: readonly unknown[]): number {
    const subject = "node" in question ? this.labels[question.node.index] : question.entry.label;
    const label = subject + SUFFIXES[question.about];
    const choice = options.length < 2 ? 0 : this.script(this.ticks.length, label, options);
    const answer = options[choice];
    if (options.length > 1) this.answers.set(label, [...(this.answers.get(label) ?? []), answer]);
    const event = this.describe(question, subject, answer, options.length);
    if (event !== undefined) this.events.push(event);
    return choice;
  }

  /** Leaves out what a transition is about to say. */
  private describe(question: Question, subject: string, answer: unknown, count: number): string | undefined {
    switch (question.about) {
      case "answer":
        if (this.isOver) return `${subject} is ${answer === "SUCCESS"} but is not ticked`;
        if ("node" in question && question.node.children.length > 0) return `${subject} answers ${answer}`;
        return answer === "RUNNING" && count > 1 && !this.events.includes(`${subject} starts`)
          ? `${subject} runs on`
          : undefined;
      case "value":
        return `${subject} is ${answer === undefined ? "not set" : showValue(answer)}`;
      case "timer":
        return answer === "due" ? `${subject} is due` : undefined;
      case "start":
        return answer ? undefined : `${subject} cannot start`;
      case "data":
        return answer ? undefined : `${subject} has no data`;
      case "turn":
        return answer ? undefined : `${subject} is not ticked`;
      case "write":
        return answer ? undefined : `${subject} is not written`;
      case "count":
        return answer === "goes on" ? undefined : `${subject} ${answer}`;
      case "halt":
        return answer ? undefined : `${subject} is left running`;
      case "reset":
        return answer ? undefined : `${subject} is not reset`;
      case "restart":
        return answer ? undefined : `${subject} repeats its result`;
      case "order":
        return undefined;
    }
  }

  readonly hear = (transition: Transition): void => {
    const verb = verbOf(transition);
    if (verb !== undefined) this.events.push(`${this.labels[transition.node.uid - 1]} ${verb}`);
  };

  endTick(status: Status): void {
    this.ticks.push({ answers: Object.fromEntries(this.answers), events: this.events, status });
    this.answers = new Map();
    this.events = [];
    this.isOver = false;
  }
}

/** Plays so many ticks of a script. */
export function play(
  blueprint: Blueprint<never>,
  options: Claims & Setting,
  lessons: Lessons,
  length: number,
  script: Script,
): Replay {
  const narrator = new Narrator(blueprint, script);
  const simulation = new Simulation(blueprint, options, lessons, narrator);
  const violations = new Set<string>();
  new Properties(simulation, options, lessons, (property, message) => violations.add(`${property}: ${message()}`));
  const { tree } = simulation;
  tree.observe(narrator.hear, {
    onTick() {
      narrator.isOver = true;
    },
  });
  const recording = new Recording(outlineOf(tree.blueprint));
  watchEvents(tree, (event) => recording.append({ ...event, time: event.tick * PERIOD_MS }));
  for (let tick = 0; tick < length; tick++) {
    const status = simulation.tick()?.status ?? "IDLE";
    narrator.endTick(status);
    if (options.once && status !== "RUNNING") break;
  }
  return { ticks: narrator.ticks, violations: [...violations], recording };
}

/** After a node was renamed, a run would otherwise go another way, and its test would pass. */
function checkLabels(blueprint: Blueprint<never>, ticks: readonly Answers[]): void {
  const subjects = [...shortLabels(blueprint), ...blueprint.layout.addresses.map(labelOfEntry)];
  const known = new Set(subjects.flatMap((subject) => Object.values(SUFFIXES).map((suffix) => subject + suffix)));
  const stray = ticks.flatMap(Object.keys).find((label) => !known.has(label));
  if (stray !== undefined) throw new RangeError(`The tree has no "${stray}" to answer for.${didYouMean(stray, known)}`);
}

/** Plays one run on the engine, such as a counterexample of `verify`, and checks the properties in `options` on it. */
export function replay(blueprint: Blueprint<never>, options: Claims & Setting, ticks: readonly Answers[]): Replay {
  checkOptions(options);
  checkLabels(blueprint, ticks);
  const lessons = new Lessons();
  const keys = new Key();
  for (;;) {
    const known = lessons.count;
    const left = ticks.map((answers) => new Map(Object.entries(answers).map(([label, list]) => [label, [...list]])));
    const played = play(blueprint, options, lessons, ticks.length, (tick, label, choices) => {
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
