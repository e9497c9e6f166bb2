import type { EntriesOf, SomeKeys } from "../blackboard/declared.ts";
import type { Untyped } from "../blackboard/keys.ts";
import { Blueprint } from "../compile/blueprint.ts";
import { build } from "../compile/build.ts";
import type { Definition, Element } from "../define/definition.ts";
import type { KeysFor } from "../define/key-types.ts";
import { matches, type Selector, type TreeNode } from "../define/tree-node.ts";
import { Probe } from "../engine/probe.ts";
import type { Status } from "../model/status.ts";
import { didYouMean, refuseMisspelt } from "../model/suggest.ts";
import { builtinNodes } from "../nodes/index.ts";
import type { Transition } from "../run/observers.ts";
import { Pace } from "../run/pace.ts";
import type { SwapOptions } from "../run/swap.ts";
import { createTree, type Tree, type TreeOptions } from "../run/tree.ts";
import { select } from "../stand-ins/select.ts";
import { StandIns } from "../stand-ins/stand-ins.ts";
import { type LoadOptions, loadXml } from "../xml/load.ts";
import { Coverage } from "./coverage.ts";
import { type Mocks, substitute } from "./mocks.ts";
import { Trace } from "./trace.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** What `testTree` takes. */
export interface TestTreeOptions<Entries = Untyped, K = SomeKeys> extends Omit<TreeOptions<Entries>, "clock"> {
  /** For XML text, and for nodes that are not built yet: the keys of the blackboard. */
  readonly keys?: K;
  readonly mocks?: Mocks;
  /** For XML text: the definitions to use. Any other leaf is stood in for. */
  readonly nodes?: readonly Definition[];
  /** For XML text: the texts of further trees. */
  readonly with?: LoadOptions["with"];
  /** Only the nodes that are not mocked need it, so it may have just a part of what the tree asks for. */
  readonly env?: unknown;
  /** For an `env` that needs the clock too. */
  readonly clock?: VirtualClock | undefined;
  /** The period of `tickUntil` and `tickFor`; 10 unless given. With `Infinity`, only a wake brings a tick. */
  readonly periodMs?: number;
  /** Gathers what several tests reach. */
  readonly coverage?: Coverage;
}

/** How often something happened to some nodes. */
export interface Counts {
  started: number;
  succeeded: number;
  failed: number;
  halted: number;
}

const OPTIONS = ["mocks", "nodes", "keys", "env", "blackboard", "clock", "periodMs", "coverage", "inputs", "children"];
const LINES_IN_ERROR = 10;
/** Stands for no limit, since a clock cannot move on for ever. It is over 300 years. */
const LONGEST_MS = 1e13;

/** A tree on a virtual clock, with a trace of what it does. */
export class TestTree<Entries = Untyped> {
  readonly tree: Tree<unknown, Entries>;
  readonly clock: VirtualClock;
  private readonly pace: Pace;
  private readonly tracer: Trace;
  private readonly coverage = new Coverage();
  private readonly tallies = new WeakMap<TreeNode, Counts>();
  private readonly mocks: Mocks | undefined;

  /** @internal */
  constructor(original: Blueprint<never>, options: TestTreeOptions) {
    const { mocks, coverage, clock = new VirtualClock(), periodMs = 10, seed = 1 } = options;
    refuseMisspelt("The test", options, OPTIONS);
    if (!(periodMs > 0)) throw new RangeError(`periodMs must be above 0, or Infinity for no period; not ${periodMs}.`);
    const blueprint = (mocks === undefined ? original : substitute(original, mocks)) as Blueprint;
    this.clock = clock;
    this.tree = createTree(blueprint, { ...options, clock, seed: options.snapshot ? options.seed : seed });
    this.pace = new Pace(this.tree.engine, clock, periodMs);
    this.tracer = new Trace(this.tree);
    this.coverage.watch(this.tree);
    coverage?.include(original);
    coverage?.watch(this.tree);
    this.mocks = mocks;
    const count = ({ node, to, halt }: Transition): void => {
      const tally = this.tallyOf(node);
      if (to === "RUNNING") tally.started++;
      else if (to === "SUCCESS") tally.succeeded++;
      else if (to === "FAILURE") tally.failed++;
      else if (halt !== undefined) tally.halted++;
    };
    this.tree.observe(count, {
      onSwap: ({ oldNodes, partnerOf }) => {
        for (const old of oldNodes) this.tallies.set(partnerOf(old) ?? old, this.tallyOf(old));
      },
    });
  }

  /** What the leaves have done, a line a tick. */
  get trace(): string {
    return String(this.tracer);
  }

  /** The paths of the nodes that this tree has never ticked. */
  get neverTicked(): string[] {
    return this.coverage.neverTicked;
  }

  /** Whether any of these nodes is RUNNING. */
  isRunning(selector: Selector): boolean {
    return select(this.tree.blueprint, selector).some((node) => this.tree.status(node) === "RUNNING");
  }

  /** How often these nodes, together, have started, ended and been halted. A condition ends without a start. */
  count(selector: Selector): Counts {
    const tallies = select(this.tree.blueprint, selector).map((node) => this.tallyOf(node));
    const sum = (name: keyof Counts): number => tallies.reduce((total, tally) => total + tally[name], 0);
    return { started: sum("started"), succeeded: sum("succeeded"), failed: sum("failed"), halted: sum("halted") };
  }

  /** As `tree.swap`, with the same mocks. */
  swap(blueprint: Blueprint<never>, options?: SwapOptions): void {
    const { mocks = [] } = this;
    const pairs = Array.isArray(mocks) ? mocks : Object.entries(mocks);
    // The edit may have removed what a mock stood for.
    const used = pairs.filter(([selector]) => blueprint.nodes.some((node) => matches(selector, node)));
    const kept = Array.isArray(mocks) ? used : Object.fromEntries(used);
    this.tree.swap((used.length === 0 ? blueprint : substitute(blueprint, kept)) as Blueprint, options);
  }

  /** One tick, now. No time passes. */
  tick(): Status {
    this.pace.beforeTick();
    return this.tree.tick();
  }

  /** Ticks as `run()` would until `done` is true after a tick or, without it, until there is a result. Throws if it never is. */
  async tickUntil(done?: (status: Status) => boolean, { withinMs = 60_000 } = {}): Promise<Status> {
    if (done !== undefined && typeof done !== "function") {
      throw new TypeError("tickUntil() takes a function that says when to stop, or nothing to wait for a result.");
    }
    const deadline = this.begin(withinMs);
    let status: Status = "RUNNING";
    while (status === "RUNNING" && (await this.pace.advance(deadline))) {
      status = await this.nextTick(deadline);
      if (done === undefined ? status !== "RUNNING" : done(status)) return status;
    }
    const wish = done === undefined ? "it had no result" : "the condition was not met";
    const when = status === "RUNNING" ? `After ${withinMs} ms` : `The tree ended with ${status}, and`;
    const lastTicks = this.trace.split("\n").slice(-LINES_IN_ERROR).join("\n");
    throw new Error(`${when} ${wish}.${this.adviceOnWaiting()} Its last ticks:\n${lastTicks}`);
  }

  /** Ticks as `run()` would for so long, or until there is a result. */
  async tickFor(ms: number): Promise<Status> {
    const deadline = this.begin(ms);
    let status: Status = this.tree.status();
    while (await this.pace.advance(deadline)) {
      status = await this.nextTick(deadline);
      if (status !== "RUNNING") return status;
    }
    return status;
  }

  /** Real timers and sockets get almost no time while the virtual clock moves on. */
  private adviceOnWaiting(): string {
    const { tree } = this;
    const waiting = tree.blueprint.records.find((node) => node.behavior.settles && tree.status(node) === "RUNNING");
    return waiting === undefined
      ? ""
      : ` ${waiting.path} is still running. If it awaits a real timer or a socket, mock it, or let it use clock.sleep().`;
  }

  private tallyOf(node: TreeNode): Counts {
    const tally = this.tallies.get(node) ?? { started: 0, succeeded: 0, failed: 0, halted: 0 };
    this.tallies.set(node, tally);
    return tally;
  }

  /** Gives the time at which ticking ends. A tree that is not running gets a tick, even if there is no period. */
  private begin(ms: number): number {
    if (!(ms >= 0)) throw new RangeError(`The time to tick for is a number of milliseconds, not ${ms}.`);
    if (this.tree.status() !== "RUNNING") this.pace.tickAgain();
    return this.clock.now() + Math.min(ms, LONGEST_MS);
  }

  /** As in `run()`, a result waits for the cleanups that halts have left. */
  private async nextTick(deadline: number): Promise<Status> {
    const status = this.tick();
    if (status === "RUNNING" || new Probe(this.tree).cleanups.length === 0) return status;
    let isSettled = false;
    const settled = this.tree.settled().finally(() => {
      isSettled = true;
    });
    settled.catch(() => {});
    await this.clock.advance(Math.max(deadline - this.clock.now(), 0), () => isSettled);
    if (isSettled) await settled;
    return status;
  }
}

/** Sets a tree up for a test, from a blueprint, from nodes placed in code, or from XML text. */
export function testTree<K extends SomeKeys = Untyped, Entries = EntriesOf<K>, Uses = object>(
  source: Blueprint<never, Entries> | Element<never, Uses> | string,
  options?: TestTreeOptions<NoInfer<Entries>, KeysFor<Uses, K>>,
): TestTree<Entries>;
export function testTree(
  source: Blueprint<never> | Element<never> | string,
  options: TestTreeOptions<Untyped, Untyped> = {},
): TestTree {
  const { keys } = options;
  if (source instanceof Blueprint && keys)
    throw new TypeError('A blueprint has its keys already. Give "keys" where it is built.');
  if (source instanceof Blueprint) return new TestTree(source, options);
  if (typeof source !== "string") return new TestTree(build(source, { keys }), options);
  if (/^[^<]*\.xml$/i.test(source))
    throw new TypeError(`testTree() takes XML text. For a file, give it loadFile("${source}").`);
  const standIns = new StandIns();
  const blueprint = loadXml(source, { nodes: options.nodes, with: options.with, keys, standIn: standIns.standIn });
  const rig = new TestTree(blueprint, options);
  // A test would pass or fail on a policy that was made up.
  const parent = rig.tree.blueprint.nodes.find((node) => standIns.has(node) && node.children.length > 0);
  if (parent === undefined) return rig;
  const hint = didYouMean(
    parent.id,
    builtinNodes.map(({ id }) => id),
  );
  const fix = 'Give its definition in "nodes", such as nav2Controls for those of Nav2, or a mock in "mocks".';
  throw new TypeError(
    `<${parent.id}> at ${parent.path} is not known, so neither is what it does with its children.${hint} ${fix}`,
  );
}
