import type { Blueprint } from "../compile/blueprint.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Chooser, Question } from "./choices.ts";
import type { Lessons } from "./lessons.ts";
import type { VerifyOptions } from "./options.ts";
import { Properties } from "./properties/properties.ts";
import { type SavedState, Simulation } from "./simulation.ts";
import { StateGraph } from "./state-graph.ts";

/** The graph's offsets have 31 bits. */
const MOST_MEGABYTES = 2000;
/** The clock is too slow to read at every try. */
const STEPS_A_CHECK = 64;
/** Once all that was asked for is violated, the search goes on for the other findings only for so long. */
const LAST_SECONDS = 5;
const BYTES_A_SAVED_NODE = 150;
const BYTES_A_STOP = 150;

/** The choices of each tick of a run, by the indexes of their options. */
export type Run = readonly (readonly number[])[];

/** A state between ticks, with the shortest way to it. */
interface Stop {
  readonly state: number;
  readonly previous: Stop | undefined;
  readonly choices: readonly number[];
  /** Dropped once the ticks from here are explored. */
  saved: SavedState | undefined;
}

/** A question in the tick that is being explored, with the option that is being tried. */
interface Fork {
  choice: number;
  readonly count: number;
  /** The last state before it. */
  readonly state: number;
}

/** A violation, with a shortest run that shows it. */
export interface Found {
  readonly property: string;
  readonly message: string;
  readonly run: Run;
}

function runTo(stop: Stop): Run {
  const run: (readonly number[])[] = [];
  for (let step = stop; step.previous !== undefined; step = step.previous) run.push(step.choices);
  return run.reverse();
}

function bytesOf({ nodes, entries }: SavedState): number {
  return nodes.length * BYTES_A_SAVED_NODE + entries.length * 8;
}

/**
 * Explores a tree breadth first, tick by tick. The engine cannot be stopped in the middle of a tick and be copied, so a
 * tick is played again for each fork in it; but only until it meets a state that is known, so the cost follows the states.
 */
export class Search implements Chooser {
  readonly simulation: Simulation;
  readonly properties: Properties;
  readonly graph = new StateGraph();
  readonly found = new Map<string, Found>();
  /** Why the search ended early, if it did. */
  cutShort: string | undefined;
  private readonly options: VerifyOptions;
  private readonly lessons: Lessons;
  private readonly startedAt: number;
  private readonly stops: Stop[] = [];
  private from!: Stop;
  private readonly forks: Fork[] = [];
  /** How many forks this try has passed, and how many it had at its last state. */
  private passed = 0;
  private passedAtState = 0;
  private state = 0;
  private bytes = 0;
  private steps = 0;
  /** When the verdict was first seen to be certain. */
  private certainAt: number | undefined;
  private reportedSeconds = 0;

  constructor(blueprint: Blueprint<never>, options: VerifyOptions, lessons: Lessons, startedAt: number) {
    this.options = options;
    this.lessons = lessons;
    this.startedAt = startedAt;
    this.simulation = new Simulation(blueprint, options, lessons, this);
    this.properties = new Properties(this.simulation, options, lessons, (property, message, site = "") => {
      if (this.found.has(property + site)) return;
      this.found.set(property + site, { property, message: message(), run: [...runTo(this.from), this.choices()] });
    });
  }

  private choices(): number[] {
    return this.forks.slice(0, this.passed).map(({ choice }) => choice);
  }

  choose(_: Question, options: readonly unknown[]): number {
    if (options.length < 2) return 0;
    if (this.passed === this.forks.length) this.forks.push({ choice: 0, count: options.length, state: this.state });
    return this.forks[this.passed++].choice;
  }

  meet(position: NodeRecord): boolean {
    if (this.passed < this.forks.length || this.passed === this.passedAtState) return false;
    this.passedAtState = this.passed;
    const state = this.graph.reach(this.simulation.key(position), this.state);
    this.state = state ?? this.state;
    return state === undefined || this.mustStop();
  }

  /** Returns false if it has learnt a lesson, and has to be made again. */
  explore(): boolean {
    const known = this.lessons.count;
    this.arrive(undefined);
    // An array's iterator also visits what is added on the way.
    for (const stop of this.stops) {
      const saved = stop.saved as SavedState;
      this.from = stop;
      do {
        this.tryTick(saved);
        if (this.lessons.count > known) return false;
        if (this.mustStop()) return true;
      } while (this.takeNextFork());
      stop.saved = undefined;
      this.bytes -= bytesOf(saved);
    }
    return true;
  }

  private tryTick(saved: SavedState): void {
    this.passed = this.passedAtState = 0;
    this.state = (this.forks.at(-1) ?? this.from).state;
    this.simulation.restore(saved);
    const end = this.simulation.tick();
    if (end === undefined) return;
    if (end.status !== "RUNNING") this.graph.markEnd(this.state);
    if (end.status === "RUNNING" || (end.error === undefined && !this.options.once)) this.arrive(this.from);
  }

  private arrive(previous: Stop | undefined): void {
    const { simulation } = this;
    const state = this.graph.reach(simulation.key(), previous && this.state);
    if (state === undefined) return;
    const saved = simulation.save();
    this.stops.push({ state, previous, choices: this.choices(), saved });
    this.bytes += BYTES_A_STOP + this.passed * 8 + bytesOf(saved);
  }

  private takeNextFork(): boolean {
    const { forks } = this;
    for (let fork = forks.at(-1); fork !== undefined; fork = forks.at(-1)) {
      if (++fork.choice < fork.count) return true;
      forks.pop();
    }
    return false;
  }

  private mustStop(): boolean {
    if (this.steps++ % STEPS_A_CHECK !== 0) return this.cutShort !== undefined;
    const { maxSeconds = 30, onProgress } = this.options;
    const maxMegabytes = Math.min(this.options.maxMegabytes ?? 512, MOST_MEGABYTES);
    const { graph, found } = this;
    const seconds = (performance.now() - this.startedAt) / 1000;
    if (seconds >= this.reportedSeconds + 1) {
      this.reportedSeconds = seconds;
      onProgress?.({ states: graph.size, ticks: runTo(this.from).length + 1, seconds });
    }
    const { names } = this.properties;
    if (seconds > maxSeconds) this.cutShort ??= `The search reached its cap of ${maxSeconds} s.`;
    else if (graph.bytes + this.bytes > maxMegabytes * 2 ** 20) {
      this.cutShort ??= `The search reached its cap of ${maxMegabytes} MB.`;
    } else if (names.length > 0 && names.every((name) => found.has(name))) {
      this.certainAt ??= seconds;
      if (seconds > this.certainAt + LAST_SECONDS)
        this.cutShort ??= "The search stopped, since the verdict was certain.";
    }
    return this.cutShort !== undefined;
  }

  /** After an exhaustive search: how many states between ticks the tree can never finish from, and the way to the first. */
  findTraps(): { readonly count: number; readonly run: Run } | undefined {
    const canFinish = this.graph.canFinish();
    const traps = this.stops.filter(({ state }) => canFinish[state] === 0);
    return traps.length === 0 ? undefined : { count: traps.length, run: runTo(traps[0]) };
  }
}
