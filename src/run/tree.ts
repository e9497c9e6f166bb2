import type { Untyped } from "../blackboard/keys.ts";
import { Blueprint } from "../compile/blueprint.ts";
import type { Clock } from "../define/clock.ts";
import type { Report } from "../define/report.ts";
import type { Selector, TreeNode } from "../define/tree-node.ts";
import { frameOf } from "../engine/frame.ts";
import { addInterceptor, type Interceptor } from "../engine/intercept.ts";
import { haltTree, pauseTree, readJournal, resetTree, resumeTree, tickTree } from "../engine/lifecycle.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { firstOverdue } from "../engine/stopping/wind-down.ts";
import { FAILED, PAUSED, START_FIRST, TreeState } from "../engine/tree-state.ts";
import { type Failure, readFailure } from "../engine/verdict.ts";
import { shownStatus } from "../engine/word.ts";
import { type Status, statusName } from "../model/status.ts";
import type { Snapshot } from "../snapshot/format.ts";
import { type RestoreOptions, restoreSnapshot } from "../snapshot/restore.ts";
import { takeSnapshot } from "../snapshot/take.ts";
import { hashJson } from "../snapshot/version1.ts";
import { type Blackboard, blackboardOf, type FirstEntries, slotToSet } from "./blackboard.ts";
import { type EntryView, type ObserveOptions, Observer, type Transition, viewEntry } from "./observers.ts";
import { RunLoop, type RunOptions } from "./run-loop.ts";
import { type SwapOptions, swapTree } from "./swap.ts";
import { joinErrors, windDown } from "./sweeper.ts";

/** What `createTree` takes besides `env`. */
export interface TreeOptions<Entries = Untyped> extends RestoreOptions {
  /** The first entries of the main tree's blackboard: an object, a Map, or another tree's blackboard to copy. */
  readonly blackboard?: FirstEntries<Entries> | undefined;
  readonly clock?: Clock | undefined;
  /** `halt-first`, the default, halts a displaced branch before the new action starts. */
  readonly preemption?: "halt-first" | "start-first" | undefined;
  /** How long a node may take to wind down; 5,000 unless given. */
  readonly windDownMs?: number | undefined;
  /** Makes `context.random` repeatable. */
  readonly seed?: number | undefined;
  /** Goes on from what `tree.snapshot()` gave. */
  readonly snapshot?: Snapshot | undefined;
  /** Hears of overruns, slow wind-downs and other trouble that changes no result, in place of `console.warn`. */
  readonly onReport?: ((report: Report) => void) | undefined;
}

/** One running instance of a blueprint. */
export class Tree<Env = unknown, in out Entries = Untyped> {
  /** @internal */
  readonly engine: TreeState;

  /** @internal */
  constructor(engine: TreeState) {
    this.engine = engine;
    engine.view = this;
  }

  get blueprint(): Blueprint<never, Entries> {
    return this.engine.program as Blueprint<never>;
  }

  get env(): Env {
    return this.engine.env as Env;
  }

  /** How many ticks there have been. */
  get ticks(): number {
    return this.engine.ticks;
  }

  /** The tree's time, as its nodes see it. */
  get now(): number {
    return this.engine.now();
  }

  get paused(): boolean {
    return (this.engine.mode & PAUSED) !== 0;
  }

  /** If the last tick ended in FAILURE: which node caused that, and why. */
  get lastFailure(): Failure | undefined {
    return (this.engine.mode & FAILED) === 0 ? undefined : readFailure(this.engine);
  }

  /** While a wind-down is overdue or a stop has failed, so that actions fail: which, in words. */
  get overdue(): string | undefined {
    return firstOverdue(this.engine);
  }

  get blackboard(): Blackboard<Entries> {
    return blackboardOf(this.engine, () => this.entries().flatMap(({ scope, key }) => (scope === "" ? key : [])));
  }

  /** Every entry that is set, those of subtrees too. */
  entries(): EntryView[] {
    const { engine } = this;
    return engine.versions
      .map((_, slot) => viewEntry(engine, slot, engine.read(slot)))
      .filter(({ value }) => value !== undefined);
  }

  /** A node's inputs as they stand now. One that has no value is `undefined`. */
  inputsOf(node: TreeNode): Record<string, unknown> {
    return (node as NodeRecord).frameSlot < 0 ? {} : frameOf(this.engine, node as NodeRecord).presentInputs();
  }

  /** The status of a node of the blueprint, or of the root. */
  status(node: TreeNode = this.blueprint.root): Status {
    if (typeof node !== "object") throw new TypeError("status() takes one of blueprint.nodes, not a name.");
    return statusName(shownStatus(this.engine, node as NodeRecord));
  }

  /** Ticks exactly once. Gives IDLE if `halt()` was called within the tick. A paused tree is not ticked. */
  tick(): Status {
    return statusName(tickTree(this.engine));
  }

  /**
   * Ticks until there is a result, or IDLE after a `halt()`. An abort halts the tree and rejects with the signal's
   * reason. However it ends, it awaits the wind-down first.
   */
  async run(options: RunOptions = {}): Promise<Status> {
    return new RunLoop(options).run(this, options);
  }

  /** Halts every RUNNING node, children first. Within a tick, it does so when the present callback returns. */
  halt(): void {
    haltTree(this.engine);
  }

  /** Halts the tree and its cleanups, clears memory, ends a pause, and gives up on overdue wind-downs. The blackboard stays. */
  reset(): void {
    resetTree(this.engine);
  }

  /** Ticks the cleanups that halts have left. Resolves when they are done, and all else is over or overdue. */
  async settled(): Promise<void> {
    const errors = await windDown(this.engine);
    if (errors.length > 0) throw joinErrors(this.engine, errors);
  }

  /** Asks the run loop for a tick at once. */
  wake(): void {
    this.engine.wake();
  }

  /** Stops ticks and the tree's time, and halts the running actions. Controls keep their place. */
  pause(): void {
    pauseTree(this.engine);
  }

  /** Ends a pause. The next tick starts the halted actions again. */
  resume(): void {
    resumeTree(this.engine);
  }

  /** The tree's progress and blackboards as JSON, for `createTree(blueprint, { snapshot })`. */
  snapshot(): Snapshot {
    return takeSnapshot(this.engine);
  }

  /** Goes on as a tree of another blueprint, and halts only the nodes that have changed. A refusal changes nothing. */
  swap(blueprint: Blueprint<Env, Entries>, options: SwapOptions = {}): void {
    if (!(blueprint instanceof Blueprint)) throw new TypeError("swap() takes what loadXml() or build() returns.");
    swapTree(this.engine, blueprint, options);
  }

  /** Calls `listener` for every transition, in order, before the tick returns. Returns the function that stops it. */
  observe(listener: (transition: Transition) => void, options: ObserveOptions = {}): () => void {
    return readJournal(this.engine, (excuser) => new Observer(listener, options, excuser));
  }

  /** Puts hooks around the ticks of the selected nodes. Returns the function that removes them. */
  intercept(selector: Selector, hooks: Interceptor): () => void {
    return addInterceptor(this.engine, selector, hooks);
  }

  /** `await using` halts the tree and awaits its wind-down. */
  async [Symbol.asyncDispose](): Promise<void> {
    try {
      this.halt();
    } finally {
      await this.settled();
    }
  }
}

type Settings<Env, Entries> = unknown extends Env
  ? [options?: TreeOptions<Entries> & { readonly env?: Env }]
  : [options: TreeOptions<Entries> & { readonly env: Env }];

/** Makes one running instance of a blueprint. `env` is handed to every callback. */
export function createTree<Env, Entries = Untyped>(
  blueprint: Blueprint<Env, Entries>,
  ...[options]: Settings<NoInfer<Env>, NoInfer<Entries>>
): Tree<Env, Entries>;
export function createTree(blueprint: Blueprint, options: TreeOptions & { env?: unknown } = {}): Tree {
  if (!(blueprint instanceof Blueprint)) throw new TypeError("createTree() takes what loadXml() or build() returns.");
  const { blackboard, clock, preemption, windDownMs, seed, snapshot, onReport } = options;
  const engine = new TreeState(blueprint, options.env);
  if (preemption === "start-first") engine.mode |= START_FIRST;
  else if (preemption !== undefined && preemption !== "halt-first") {
    throw new TypeError(`preemption is "halt-first" or "start-first", not "${preemption}".`);
  }
  if (windDownMs !== undefined) {
    if (!(windDownMs >= 0)) throw new RangeError(`windDownMs is a number of milliseconds, not ${windDownMs}.`);
    engine.services.windDownMs = windDownMs;
  }
  if (clock !== undefined) engine.services.clock = clock;
  if (seed !== undefined) engine.services.seed = seed === seed >>> 0 ? seed : Number.parseInt(hashJson(seed), 16);
  if (onReport !== undefined) engine.services.onReport = onReport;
  const tree = new Tree(engine);
  if (snapshot !== undefined) restoreSnapshot(engine, snapshot, options);
  if (blackboard !== undefined) {
    for (const [key, value] of Symbol.iterator in blackboard ? blackboard : Object.entries(blackboard)) {
      engine.write(slotToSet(engine, key, value), value);
    }
  }
  return tree;
}
