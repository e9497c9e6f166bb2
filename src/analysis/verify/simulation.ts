import type { Blueprint } from "../../core/blueprint.ts";
import { NodeError } from "../../core/errors.ts";
import type { NodeRecord } from "../../core/node.ts";
import type { PolicyFrame } from "../../core/policy.ts";
import { captureProgress, type NodeProgress, type Progress, restoreProgress } from "../../core/progress.ts";
import type { Status, TickResult } from "../../core/status.ts";
import { createTree, type Tree } from "../../core/tree.ts";
import { CLEANING_UP, STOPPING } from "../../core/tree-state.ts";
import { rebuild } from "../../testing/rebuild.ts";
import { VirtualClock } from "../../testing/virtual-clock.ts";
import { Calls } from "./calls.ts";
import type { Chooser, Question, World } from "./choices.ts";
import { Conditions } from "./conditions.ts";
import { copyData, ValueKeys } from "./data.ts";
import { type EntryPlan, planEntries } from "./entry-plan.ts";
import { watchesUpdates } from "./entry-uses.ts";
import { defineFree, defineWatched } from "./free-behavior.ts";
import { type FreeNode, findFreeNodes, slotsOf } from "./free-nodes.ts";
import type { Lessons } from "./lessons.ts";
import { displaces, NodeKeys, statusMatters } from "./node-keys.ts";
import { OpenBlackboard, type SavedEntries } from "./open-blackboard.ts";
import type { Claims, Setting } from "./options.ts";
import { FAILED, HALTED, RAN, STARTED, SUCCEEDED, Watches } from "./watches.ts";

const TIMER = ["not due", "due"];

/** A tree between two ticks. */
export interface SavedState {
  readonly ticks: number;
  readonly nodes: readonly NodeProgress[];
  readonly entries: SavedEntries;
  readonly watches: string;
}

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
  readonly blackboard: OpenBlackboard;
  readonly conditions: Conditions;
  readonly calls: Calls;
  readonly watches = new Watches();
  /** Why what was explored may not be all. */
  readonly doubts = new Set<string>();
  /** By node: whether it has run. */
  readonly reached: boolean[];
  hasTimers = false;
  /** Called at the end of each tick, while questions can still be asked. */
  onTickEnd: (end: TickEnd) => void = () => {};
  private readonly chooser: Chooser;
  private readonly nodeKeys: NodeKeys;
  private readonly blankWords: readonly number[];
  /** The free actions that may write between ticks. */
  private readonly writers: readonly FreeNode[];
  /** Off between ticks, and once a tick was given up: what the engine does then is no part of any run. */
  private live = false;
  private time: unknown;

  constructor(blueprint: Blueprint<never>, options: Claims & Setting, lessons: Lessons, chooser: Chooser) {
    const { records } = blueprint;
    const keys = new ValueKeys();
    this.blueprint = blueprint;
    this.chooser = chooser;
    this.free = findFreeNodes(blueprint, options);
    const { entries, inputs } = planEntries(blueprint, this.free, options.set, lessons.slots);
    this.entries = entries;
    this.reached = records.map(() => false);
    this.writers = this.free.filter(
      (free): free is FreeNode => free?.writes.some((slot) => entries[slot].keep !== "nothing") === true,
    );

    const definitions = records.map((node) => {
      const free = this.free[node.index];
      return free === undefined ? node.definition : defineFree(free, this);
    });
    const explored = rebuild(blueprint, (node) => defineWatched(node, definitions[node.index], this)) as Blueprint;
    const { preemption } = options;
    this.tree = createTree(explored, { preemption, env: this.unknownEnv(), clock: new VirtualClock(), onReport() {} });
    const { engine } = this.tree;
    this.blankWords = engine.words.slice();
    this.blackboard = new OpenBlackboard(engine, entries, this, keys);
    this.conditions = new Conditions(engine, this.free, entries, this, keys);
    const inputsKey = ({ index }: NodeRecord): string =>
      inputs[index].reduce((text, slot) => text + this.blackboard.keyOf(slot), "");
    this.calls = new Calls(definitions, lessons, this, keys, inputsKey);
    this.nodeKeys = new NodeKeys(
      explored.records,
      (node) => preemption !== "start-first" && displaces(node, definitions[node.index], lessons),
      this.calls,
      keys,
      ({ index }, memory) =>
        watchesUpdates(records[index]) ? this.updateKey(records[index], memory) : keys.of(memory),
    );
    this.time = chooser.meet === undefined ? 0 : this.unknownTime();
    this.doubtHeldInputs();

    engine.services.isDue = (time, node) => {
      this.hasTimers = true;
      return time === this.time || time <= 0 || this.choose({ about: "timer", node }, TIMER) === "due";
    };
    this.tree.intercept(() => true, {
      before: (node) => this.before(node as NodeRecord),
      after: (node, status) => this.after(node as NodeRecord, status),
    });
    // Gives each node its memory now, so that a state does not depend on which nodes earlier runs have reached.
    this.resume({ ticks: 0, nodes: records.map(({ uid }) => ({ uid })) });
  }

  private currentPath(): string {
    return this.blueprint.records[this.tree.engine.current]?.path;
  }

  private unknownEnv(): object {
    const get = (): never => {
      this.doubt(`${this.currentPath()} reads env, which is not known. Make that node free.`);
      this.giveUp();
      throw new Error("env is not known.");
    };
    return new Proxy({}, { get });
  }

  /** The time stands at 0. It may be added to, for `reached`; a control that calculates otherwise is not explored in full. */
  private unknownTime(): object {
    const toPrimitive = (hint: string): number => {
      if (hint !== "default") this.doubt(`${this.currentPath()} calculates with now. Use reached(), or make it free.`);
      return 0;
    };
    return Object.freeze(Object.create({ [Symbol.toPrimitive]: toPrimitive }));
  }

  /** A saved state does not have what a running node's required input held at its start, while the entry is set. */
  private doubtHeldInputs(): void {
    for (const node of this.blueprint.records) {
      if (node.children.length === 0 || this.free[node.index] !== undefined) continue;
      const unset = node.required.map(({ slot }) => this.entries[slot]).find((entry) => entry?.use.unset);
      if (unset !== undefined) this.doubts.add(`${unset.label} may be unset while ${node.path} needs it.`);
    }
  }

  /** Versions only grow, so all that is kept is whether the node has seen the latest. */
  private updateKey(node: NodeRecord, memory: unknown): string {
    const [slot] = slotsOf(node, node.bindings[0]);
    return (memory as { seenVersion: number }).seenVersion === this.tree.engine.versions[slot] ? "seen" : "new";
  }

  choose<T>(question: Question, options: readonly T[]): T {
    if (!this.live) return options[0];
    const choice = this.chooser.choose(question, options);
    this.calls.hear(choice);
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
    if (this.live) this.watches.note(node, events);
  }

  /** Whether the tick that is under way is still part of a run. */
  get isLive(): boolean {
    return this.live;
  }

  /** Within a halt, the engine's own loops are under way, and no key tells where they are. */
  private get isHalting(): boolean {
    return (this.tree.engine.mode & (CLEANING_UP | STOPPING)) !== 0;
  }

  private before(node: NodeRecord): void {
    if (!this.live) return;
    const { parent, index, children, kind } = node;
    const wasRunning = this.tree.status(node) === "RUNNING";
    const free = this.free[index];
    this.reached[index] = true;
    if (!this.isHalting) {
      const frame = (parent && this.calls.of(parent)?.context) as PolicyFrame | undefined;
      this.calls.enter(node, wasRunning, frame?.displaces !== undefined);
      const mayBranch = children.length === 0 && (wasRunning || free?.kind !== "async");
      if (mayBranch && this.live && this.chooser.meet?.(() => this.key(this.capture(), node))) this.giveUp();
    }
    // Actions and free leaves tell of their own start, which comes after the halts that it causes.
    if (wasRunning) this.note(node, RAN);
    else if (kind !== "action" && (free === undefined || children.length > 0)) this.note(node, STARTED | RAN);
  }

  private after(node: NodeRecord, status: TickResult): void {
    if (!this.live) return;
    if (!this.isHalting) this.calls.leave(node, status);
    if (status === "SUCCESS" || status === "FAILURE") this.note(node, status === "SUCCESS" ? SUCCEEDED : FAILED);
    const { services } = this.tree.engine;
    if (services.seed === undefined) return;
    services.seed = undefined;
    this.doubt(`${node.parent?.path ?? node.path}, or a node in it, draws random numbers. Make that node free.`);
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
    this.live = true;
    blackboard.beginTick();
    for (const { node, writes } of this.writers) {
      if (tree.status(tree.blueprint.nodes[node.index]) === "RUNNING") blackboard.mayWrite(writes, false);
    }
    let end: TickEnd;
    blackboard.deciding = true;
    try {
      end = { status: tree.tick(), error: undefined };
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
      end = { status: "IDLE", error };
    }
    this.calls.clear();
    blackboard.deciding = true;
    if (this.live) this.onTickEnd(end);
    blackboard.deciding = false;
    if (!this.live) return undefined;
    this.live = false;
    blackboard.endTick();
    this.watches.endTick();
    return end;
  }

  capture(): Progress {
    const { deciding } = this.blackboard;
    this.blackboard.deciding = false;
    const progress = captureProgress(this.tree.engine);
    this.blackboard.deciding = deciding;
    return progress;
  }

  /** Two moments with one key have the same futures. Within a tick, `position` is the node that is about to be ticked. */
  key(progress: Progress, position?: NodeRecord): string {
    const within = position && `${position.index}>${this.conditions.key(this.calls.horizon(position))}`;
    const nodes = this.nodeKeys.of(progress, position !== undefined);
    return `${within ?? ""}|${this.watches.save()}|${nodes}|${this.blackboard.key()}`;
  }

  save({ ticks, nodes }: Progress): SavedState {
    const { records } = this.tree.blueprint;
    const saved: NodeProgress[] = [];
    for (const progress of nodes) {
      const { uid, memory, stamp } = progress;
      if (!statusMatters(records[uid - 1], progress) && memory === undefined && stamp === undefined) continue;
      const refuse = (): unknown =>
        this.doubts.add(`${records[uid - 1].path} keeps more than plain data in its state or memory. Make it free.`);
      saved.push(copyNode(progress, refuse));
    }
    return { ticks, nodes: saved, entries: this.blackboard.save(), watches: this.watches.save() };
  }

  restore({ ticks, nodes, entries, watches }: SavedState): void {
    const { words } = this.tree.engine;
    try {
      this.tree.halt();
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
    }
    for (let index = 0; index < words.length; index++) words[index] = this.blankWords[index];
    this.blackboard.restore(entries);
    this.watches.restore(watches);
    this.resume({ ticks, nodes: nodes.map((progress) => copyNode(progress)) });
  }

  private resume({ ticks, nodes }: Pick<Progress, "ticks" | "nodes">): void {
    const { engine } = this.tree;
    restoreProgress(engine, { ticks, time: 0, nodes, entries: [] });
    engine.services.frozenAt = this.time as number;
  }
}

function copyNode(progress: NodeProgress, refuse?: () => void): NodeProgress {
  const { state, memory } = progress;
  if (state === undefined && memory === undefined) return progress;
  return { ...progress, state: copyData(state, refuse), memory: copyData(memory, refuse) };
}
