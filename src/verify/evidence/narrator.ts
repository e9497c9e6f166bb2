import { showValue } from "../../blackboard/literals.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Status } from "../../model/status.ts";
import { verbOf } from "../../observe/news.ts";
import type { Transition } from "../../run/observers.ts";
import { shortLabels } from "../../stand-ins/short-labels.ts";
import type { Chooser, Question } from "../choices.ts";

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
  /** The earliest time at which it can begin, in milliseconds, if the run has to wait for a timer. */
  readonly time?: number;
}

/** Gives the index of an option, in the tick of that index. */
export type Script = (tick: number, label: string, options: readonly unknown[]) => number;

export const SUFFIXES = {
  answer: "",
  first: "",
  truth: "",
  change: "",
  instant: " answers at once",
  lapse: " timer runs out",
  settled: " had ended",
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
  race: " waits a tick",
};

/** Follows a script, and puts what happens into words. */
export class Narrator implements Chooser {
  readonly ticks: ReplayedTick[] = [];
  private answers = new Map<string, unknown[]>();
  private events: string[] = [];
  /** The tree's part of the tick is over, and properties are asking. */
  isOver = false;
  private readonly labels: readonly string[];
  private readonly script: Script;
  /** Hears of each real choice. */
  onChoice: (question: Question, answer: unknown) => void = () => {};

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
    // An entry whose values cannot be tried is only tried unset, and that is a guess too.
    if (options.length > 1 || answer === undefined) this.onChoice(question, answer);
    const event = this.describe(question, subject, answer, options.length);
    if (event !== undefined) this.events.push(event);
    return choice;
  }

  /** Leaves out what a transition is about to say. */
  private describe(question: Question, subject: string, answer: unknown, count: number): string | undefined {
    switch (question.about) {
      case "truth":
        return `${subject} is ${answer === "SUCCESS"}${this.isOver ? " but is not ticked" : ""}`;
      case "change":
        return `${subject} is ${answer === "SUCCESS"} with its new input`;
      case "settled":
        return answer ? `${subject} had ended already` : undefined;
      case "first":
      case "answer":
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
      case "race":
        return answer ? undefined : `${subject} does not wait`;
      case "instant":
      case "lapse":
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
