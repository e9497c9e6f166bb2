import type { Blueprint } from "../compile/blueprint.ts";
import { NodeError } from "../define/errors.ts";
import { stillClock } from "../define/still-clock.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { Probe } from "../engine/probe.ts";
import type { Result, Status, TickResult } from "../model/status.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { rebuild } from "../stand-ins/rebuild.ts";
import { doubtHeldInputs, doubtOutsideCalls, unknownEnv, unknownTime } from "./blind-spots.ts";
import { Calls } from "./calls.ts";
import type { Chooser, Question, World } from "./choices.ts";
import { Conditions } from "./conditions.ts";
import { type EntryPlan, planEntries } from "./entries/entry-plan.ts";
import { OpenBlackboard } from "./entries/open-blackboard.ts";
import { answerAtOnce, defineFree } from "./free-behavior.ts";
import { type FreeNode, findFreeNodes } from "./free-nodes.ts";
import { Key } from "./key.ts";
import type { Lessons } from "./lessons.ts";
import { foldCount, type LongCount, longCountOf } from "./long-counts.ts";
import type { Claims, Setting } from "./options.ts";
import { Terms } from "./properties/terms.ts";
import { modelOf, preemptionOf, readAs, type TargetModel } from "./target/target-model.ts";
import { Timers } from "./time/timers.ts";
import { defineWatched } from "./watched-behavior.ts";
import { BEGAN_WAIT, FAILED, HALTED, RAN, STARTED, SUCCEEDED, WAITED, Watches } from "./watches.ts";

/** How a tick ended. */
export interface TickEnd {
  readonly status: Status;
  readonly error: NodeError | undefined;
}

/** A tree on the real engine, in a world where a chooser decides all that the tree does not. */
export class Simulation implements World {
  readonly blueprint: Blueprint<never>;
  readonly free: readonly (FreeNode | undefined)[];
  readonly entries: readonly EntryPlan[];
  readonly tree: Tree;
  readonly probe: Probe;
  readonly blackboard: OpenBlackboard;
  readonly conditions: Conditions;
  readonly calls: Calls;
  readonly timers: Timers;
  readonly terms: Terms;
  /** Unless the target is Tickwood. */
  readonly model: TargetModel | undefined;
  readonly watches = new Watches();
  /** Why what was explored may not be all. */
  readonly doubts = new Set<string>();
  /** The free nodes that have answered RUNNING in this tick, by index. */
  readonly ranOn = new Set<number>();
  /** By node: whether it has run. */
  readonly reached: boolean[];
  /** By node. */
  readonly longCounts: readonly (LongCount | undefined)[];
  /** By node: whether it can have one child displace another. */
  readonly displacing: readonly boolean[];
  /** The result of the last tick, once that is over. */
  status: Status = "IDLE";
  /** Called at the end of each tick, while questions can still be asked. */
  onTickEnd: (end: TickEnd) => void = () => {};
  readonly stateKey = new Key();
  private readonly chooser: Chooser;
  /** The free actions that may write between ticks. */
  private readonly writers: readonly FreeNode[];
  /** Off between ticks, and once a tick was given up: what the engine does then is no part of any run. */
  private live = false;

  constructor(given: Blueprint<never>, options: Claims & Setting, lessons: Lessons, chooser: Chooser) {
    /** Passes a value through, and lets the chooser give up on a tree that takes too long to prepare. */
    const paced = <T>(value: T): T => {
      chooser.prepare?.();
      return value;
    };
    const blueprint = readAs(paced(given), options);
    const { records } = blueprint;
    this.blueprint = blueprint;
    this.chooser = chooser;
    this.terms = new Terms(blueprint, options);
    this.free = paced(findFreeNodes(blueprint, options, this.terms.conditions));
    const { entries, inputs } = planEntries(
      blueprint,
      this.free,
      options,
      [...this.terms.formulas.values()],
      lessons.slots,
    );
    this.entries = paced(entries);
    this.reached = records.map(() => false);
    this.writers = this.free.filter(
      (free): free is FreeNode => free?.writes.some((slot) => entries[slot].keep !== "nothing") === true,
    );

    this.model = modelOf(this, options);
    const definitions = records.map((node) => {
      const free = paced(this.free[node.index]);
      return free === undefined ? node.definition : defineFree(free, this);
    });
    const explored = rebuild(blueprint, (node) => {
      const usual = paced(definitions[node.index]);
      return defineWatched(node, this.model?.define(node, usual) ?? usual, this);
    }) as Blueprint;
    this.model?.prepare(explored);
    const preemption = preemptionOf(options);
    const currentPath = (): string | undefined => this.probe.current?.path;
    this.tree = createTree(explored, {
      preemption,
      env: unknownEnv(this, currentPath),
      clock: stillClock,
      onReport() {},
    });
    const probe = new Probe(paced(this.tree));
    this.probe = probe;
    this.longCounts = explored.records.map(longCountOf);
    this.blackboard = new OpenBlackboard(probe, entries, this);
    this.conditions = new Conditions(probe.store, this.free, entries, this);
    const writeInputs = (key: Key, { index }: NodeRecord): void => {
      for (const slot of inputs[index]) this.blackboard.writeEntry(key, slot);
    };
    const nodes = explored.records;
    this.calls = new Calls({ nodes, definitions, lessons, world: this, probe, family: this.stateKey, writeInputs });
    this.displacing = nodes.map(
      ({ reactive, index }) => preemption !== "start-first" && (reactive || lessons.displacing.has(definitions[index])),
    );
    const now = chooser.meet === undefined ? 0 : unknownTime(this, currentPath);
    const parents = this.blueprint.records.filter(({ index, children }) => children.length > 0 && !this.free[index]);
    for (const reason of [...doubtHeldInputs(parents, entries), ...doubtOutsideCalls(parents)]) this.doubts.add(reason);

    // A length that a node reads again, or that is only a sample of what its entry may hold, cannot be compared.
    const hasKnownLength = ({ bindings, behavior }: NodeRecord): boolean =>
      bindings.every(
        ({ slot }) => slot < 0 || entries[slot].constant || (entries[slot].isExact && !behavior.timer?.lasts),
      );
    this.timers = new Timers(probe, this, nodes, hasKnownLength, options.periodMs);
    const isDue = (time: number, node: NodeRecord): boolean => {
      if (time === now || time <= 0 || (this.live && this.timers.isDue(node))) return true;
      this.note(node, WAITED);
      return false;
    };
    probe.stopTime(now as number, isDue, (node, context) => {
      if (this.live) this.timers.start(node, context);
      this.note(node, BEGAN_WAIT);
    });
    this.tree.intercept(() => true, {
      before: (node) => this.before(node as NodeRecord),
      after: (node, status) => this.after(node as NodeRecord, status),
    });
    paced(this.model)?.attach();
  }

  choose<T>(question: Question, options: readonly T[]): T {
    if (!this.live) return options[0];
    this.probe.flush();
    const choice = this.chooser.choose(question, options);
    this.calls.hear(question, choice);
    return options[choice];
  }

  doubt(reason: string): void {
    if (this.live) this.doubts.add(reason);
  }

  giveUp(): void {
    if (!this.live) return;
    this.live = false;
    this.tree.halt();
  }

  note(node: NodeRecord, events: number): void {
    this.probe.flush();
    if (this.live) this.watches.note(node, events);
  }

  /** Whether the tick that is under way is still part of a run. */
  get isLive(): boolean {
    return this.live;
  }

  /** Within a halt, the engine's own loops are under way, and no key tells where they are. */
  private get isHalting(): boolean {
    return this.probe.isHalting;
  }

  /** Gives the tick up if it has come to a known state. `position` is a leaf before its tick, or a free parent in its. */
  meetAt(position: NodeRecord): void {
    this.probe.flush();
    if (this.live && !this.isHalting && this.chooser.meet?.(position)) this.giveUp();
  }

  private before(node: NodeRecord): Result | undefined {
    if (!this.live) return undefined;
    const { index, children } = node;
    const wasRunning = this.tree.status(node) === "RUNNING";
    const free = this.free[index];
    this.reached[index] = true;
    if (!this.isHalting) {
      this.calls.enter(node, wasRunning);
      if (children.length === 0 && (wasRunning || free?.kind !== "async")) this.meetAt(node);
    }
    // Actions and free leaves tell of their own start, which comes after the halts that it causes.
    if (this.watches.wanted !== 0) {
      if (wasRunning) this.note(node, RAN);
      else if (node.kind !== "action" && (free === undefined || children.length > 0)) this.note(node, STARTED | RAN);
    }
    const mayBeInstant = free?.kind === "unknown" && !wasRunning && this.model === undefined && this.live;
    return mayBeInstant ? answerAtOnce(free, node, this) : undefined;
  }

  private after(node: NodeRecord, status: TickResult): void {
    if (!this.live) return;
    const { parent } = node;
    if (!this.isHalting) this.calls.leave(node, status);
    const count = parent && this.longCounts[parent.index];
    if (count !== undefined && status !== "RUNNING") {
      foldCount(parent as NodeRecord, count, this.probe.stateOf(parent as NodeRecord), this);
    }
    if (status === "SUCCESS" || status === "FAILURE") this.note(node, status === "SUCCESS" ? SUCCEEDED : FAILED);
    if (!this.probe.hasDrawn()) return;
    this.doubt(`${parent?.path ?? node.path}, or a node in it, draws random numbers. Make it free (--free).`);
  }

  /** To be called once all watches are there. */
  watchHalts(): void {
    if ((this.watches.wanted & HALTED) === 0) return;
    this.tree.observe(({ node, halt }) => halt !== undefined && this.note(node as NodeRecord, HALTED));
  }

  /** Ticks the tree once. A tick that was given up has no end. */
  tick(): TickEnd | undefined {
    const { tree, blackboard } = this;
    this.conditions.forget();
    if (this.ranOn.size > 0) this.ranOn.clear();
    this.live = true;
    this.status = "RUNNING";
    this.timers.beginTick();
    blackboard.beginTick();
    for (const { node, writes } of this.writers) {
      if (tree.status(tree.blueprint.nodes[node.index]) === "RUNNING") blackboard.mayWrite(writes, false);
    }
    let end: TickEnd;
    blackboard.deciding = true;
    try {
      end = { status: this.model?.tick() ?? tree.tick(), error: undefined };
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
      end = { status: "IDLE", error };
    }
    this.status = end.status;
    this.calls.clear();
    blackboard.deciding = true;
    if (this.live) this.onTickEnd(end);
    blackboard.deciding = false;
    if (!this.live) return undefined;
    this.live = false;
    blackboard.endTick();
    this.timers.endTick();
    this.watches.endTick();
    return end;
  }
}
