import type { Blueprint } from "../compile/blueprint.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Budget } from "./budget.ts";
import type { Chooser, Question } from "./choices.ts";
import type { Key } from "./key.ts";
import type { Lessons } from "./lessons.ts";
import { Loops } from "./loops.ts";
import type { Claims, VerifyOptions } from "./options.ts";
import { NO_ERRORS } from "./properties/names.ts";
import { Properties } from "./properties/properties.ts";
import { Simulation } from "./simulation.ts";
import { StateGraph } from "./state-graph.ts";
import { bytesOf, type SavedState, States } from "./states.ts";

/** The clock is too slow to read at every step, so it is read about once for so many nodes. */
const NODES_A_CHECK = 2048;
const MOST_STEPS_A_CHECK = 64;
/** Once all that was asked for is violated, the search goes on for the other findings only for so long. */
const LAST_SECONDS = 5;
export const CERTAIN = "The search stopped, because the verdict was certain.";
/** Each fork plays its tick again. So after this many states, the rest of a tick waits: a shorter way may lead there. */
const LONGEST_WAY = 12;
const BYTES_A_STOP = 150;
const BYTES_A_FORK = 70;

/** The choices of each tick of a run, by the indexes of their options. */
export type Run = readonly (readonly number[])[];

/** A state between ticks, with a short way to it. */
interface Stop {
  readonly state: number;
  readonly previous: Stop | undefined;
  readonly choices: readonly number[];
}

/** A question in the tick that is being explored, with the option that is being tried. */
interface Fork {
  choice: number;
  readonly count: number;
  /** The last state before it, and how many forks came before that. */
  readonly state: number;
  readonly since: number;
  /** How many states this job had passed by then. */
  readonly way: number;
}

/** The rest of a tick, after these forks. */
interface Job {
  readonly stop: Stop;
  readonly saved: SavedState;
  readonly forks: readonly Fork[];
}

/** A violation, with a short run that shows it. */
export interface Found {
  readonly property: string;
  readonly message: string;
  readonly run: Run;
  readonly node?: NodeRecord;
  /** The tick from which the run repeats for ever, if it does. */
  readonly loopsFrom?: number;
}

function runTo(stop: Stop): Run {
  const run: (readonly number[])[] = [];
  for (let step = stop; step.previous !== undefined; step = step.previous) run.push(step.choices);
  return run.reverse();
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
  readonly prepare: () => void;
  private readonly states: States;
  private readonly options: VerifyOptions;
  private readonly lessons: Lessons;
  private readonly budget: Budget;
  /** Kept only where a loop could violate the property. */
  private readonly loops: Loops | undefined;
  /** It matters which state leads to which, so one cannot stand for another that can do less. */
  private readonly isAboutWays: boolean;
  private readonly stepsACheck: number;
  private readonly stops: Stop[] = [];
  private job!: Job;
  private forks: Fork[] = [];
  /** The jobs of this round, last first; the new states between ticks; and the ticks that were put off. */
  private jobs: Job[] = [];
  private readonly waiting: Job[] = [];
  private readonly postponed: Job[] = [];
  /** How many forks this try has passed, and how many it had at its last state. */
  private passed = 0;
  private passedAtState = 0;
  private state = 0;
  private since = 0;
  private way = 0;
  private bytes = 0;
  private steps = 0;
  /** When the verdict was first seen to be certain. */
  private certainAt: number | undefined;

  constructor(blueprint: Blueprint<never>, options: VerifyOptions, claims: Claims, lessons: Lessons, budget: Budget) {
    this.options = options;
    this.lessons = lessons;
    this.budget = budget;
    this.prepare = () => budget.require(blueprint.records.length);
    this.stepsACheck = Math.min(Math.ceil(NODES_A_CHECK / blueprint.records.length), MOST_STEPS_A_CHECK);
    this.simulation = new Simulation(blueprint, options, lessons, this);
    this.states = new States(this.simulation);
    this.simulation.stateKey.room.most = budget.bytes;
    this.properties = new Properties(this.simulation, claims, lessons, (property, message, node) => {
      // Errors differ by the node that threw.
      const key = property === NO_ERRORS ? property + node?.path : property;
      if (this.found.has(key)) return;
      this.found.set(key, { property, message: message(), node, run: [...runTo(this.job.stop), this.choices()] });
    });
    this.loops = this.properties.obligation && new Loops();
    this.isAboutWays = this.loops !== undefined || claims.finishes === true;
  }

  private choices(from = 0): number[] {
    return this.forks.slice(from, this.passed).map(({ choice }) => choice);
  }

  choose(_: Question, options: readonly unknown[]): number {
    if (options.length < 2) return 0;
    const { forks, state, since, way } = this;
    if (this.passed === forks.length) forks.push({ choice: 0, count: options.length, state, since, way });
    return forks[this.passed++].choice;
  }

  private key(position?: NodeRecord): Key {
    const key = this.states.key(position);
    return this.isAboutWays ? key.sealBounds() : key;
  }

  /** Goes on to the present state, and says whether that is new. */
  private step(key: Key): boolean {
    const { graph, state: from } = this;
    const known = graph.size;
    this.state = graph.reach(key, from || undefined);
    this.loops?.addStep(from, this.state, this.choices(this.since));
    this.since = this.passed;
    return graph.size > known;
  }

  meet(position: NodeRecord): boolean {
    if (this.passed < this.forks.length || this.passed === this.passedAtState) return false;
    this.passedAtState = this.passed;
    const key = this.key(position);
    // An action may run on, and so open that shorter way.
    if (++this.way <= LONGEST_WAY + Number(position.kind === "action") || this.graph.knows(key))
      return !this.step(key) || this.mustStop();
    this.postponed.push({ ...this.job, forks: this.forks.map((fork) => ({ ...fork, count: 0, way: 0 })) });
    this.bytes += this.forks.length * BYTES_A_FORK;
    return true;
  }

  /** Returns false if it has learnt a lesson, and has to be made again. */
  explore(): boolean {
    const known = this.lessons.count;
    this.arrive(undefined);
    while (this.cutShort === undefined && this.nextJob()) {
      const { saved, forks } = this.job;
      this.forks = [...forks];
      do {
        this.tryTick(saved);
        if (this.lessons.count > known) return false;
      } while (!this.mustStop() && this.takeNextFork());
      this.bytes -= forks.length === 0 ? bytesOf(saved) : forks.length * BYTES_A_FORK;
    }
    this.findLoop();
    return true;
  }

  private nextJob(): boolean {
    if (this.jobs.length === 0) {
      const queue = this.waiting.length > 0 ? this.waiting : this.postponed;
      this.jobs = queue.splice(0).reverse();
    }
    const job = this.jobs.pop();
    this.job = job ?? this.job;
    return job !== undefined;
  }

  private tryTick(saved: SavedState): void {
    this.passed = this.passedAtState = 0;
    this.state = (this.forks.at(-1) ?? this.job.stop).state;
    this.way = this.forks.at(-1)?.way ?? 0;
    this.since = this.forks.at(-1)?.since ?? 0;
    this.states.restore(saved);
    const end = this.simulation.tick();
    if (end === undefined) return;
    if (end.status !== "RUNNING") this.graph.markEnd(this.state);
    if (end.status === "RUNNING" || (end.error === undefined && !this.options.once)) this.arrive(this.job.stop);
  }

  private arrive(previous: Stop | undefined): void {
    if (!this.step(this.key())) return;
    const saved = this.states.save();
    const stop = { state: this.state, previous, choices: this.choices() };
    this.stops.push(stop);
    this.waiting.push({ stop, saved, forks: [] });
    this.loops?.addStop(this.state, this.properties.obligation?.debt() ?? "none");
    this.bytes += BYTES_A_STOP + this.passed * 8 + bytesOf(saved);
  }

  /** A loop among the states that were met is a violation, even if they are not all. */
  private findLoop(): void {
    const { obligation } = this.properties;
    const loop = this.found.size === 0 ? this.loops?.find(this.graph.size) : undefined;
    if (obligation === undefined || loop === undefined) return;
    const { property, neverMet: message } = obligation;
    const stem = runTo(this.stops.find(({ state }) => state === loop.state) as Stop);
    this.found.set(property, { property, message, run: [...stem, ...loop.ticks], loopsFrom: stem.length + 1 });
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
    const { graph, found, budget, loops } = this;
    const { room } = this.simulation.stateKey;
    // One step can double a text.
    if (this.steps++ % this.stepsACheck !== 0 && room.bytes <= room.most) return this.cutShort !== undefined;
    const progress = () => ({ states: graph.size, ticks: runTo(this.job.stop).length + 1 });
    this.cutShort ??= budget.check(graph.bytes + this.bytes + room.bytes + (loops?.bytes ?? 0), progress);
    const { subjects } = this.properties;
    if (found.size > 0 && subjects.size > 0 && [...subjects.keys()].every((name) => found.has(name))) {
      this.certainAt ??= budget.seconds;
      if (loops !== undefined || budget.seconds > this.certainAt + LAST_SECONDS) this.cutShort ??= CERTAIN;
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
