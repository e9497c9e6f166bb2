import type { Store } from "../blackboard/store.ts";
import type { Report } from "../define/report.ts";
import type { Code } from "../model/status.ts";
import { frameOf } from "./frame.ts";
import { isHeld } from "./hold.ts";
import type { Excuser, JournalReader } from "./journal.ts";
import { flushJournal, haltAll, readJournal } from "./lifecycle.ts";
import { ACTION, LOOP, type NodeRecord } from "./node-record.ts";
import type { LoopFrame, QuorumFrame } from "./parent-frame.ts";
import type { PolicyFrame } from "./policy.ts";
import { branchOf } from "./progress.ts";
import type { Services } from "./services.ts";
import { BUSY, FROZEN, LAST_TICK, PAUSED, START_FIRST, STILL, STOPPING, type TreeState } from "./tree-state.ts";
import { verdictIndex } from "./verdict.ts";
import { hasOnlySkipped, statusOf } from "./word.ts";

export {
  type Batch,
  type BatchReader,
  ERROR,
  Excuser,
  type Journal,
  type JournalReader,
  TIME,
  WRITE,
} from "./journal.ts";
export { LooseProbe, type Occasion, type Spare } from "./loose-probe.ts";
export type { NodeProgress } from "./progress.ts";
export { Rewinder } from "./rewinder.ts";
export { type Checkpoint, captureCheckpoint, restoreCheckpoint } from "./tape/checkpoint.ts";
export * as cues from "./tape/cues.ts";
export { type Follower, Player } from "./tape/player.ts";
export { Recorder } from "./tape/recorder.ts";
export type { Reel } from "./tape/reel.ts";

/** All that tools may see of a tree, and do to it, beyond its public methods: for `verify`, debuggers and loggers. */
export class Probe {
  private readonly engine: TreeState;

  constructor({ engine }: { readonly engine: TreeState }) {
    this.engine = engine;
  }

  /** The blackboards' values, by slot. */
  get store(): Store {
    return this.engine;
  }

  /** The node whose callback is running. */
  get current(): NodeRecord | undefined {
    return this.engine.records[this.engine.current];
  }

  /** Whether no tick and no halt is under way. */
  get isAtRest(): boolean {
    return (this.engine.mode & BUSY) === 0;
  }

  /** The options that another tree needs to do the same. A tree that has no seed yet gets one. */
  settleOptions(): { isStartFirst: boolean; seed: number } & Pick<Services, "clock" | "windDownMs"> {
    const { services, mode } = this.engine;
    const { clock, windDownMs } = services;
    services.seed ??= Math.floor(Math.random() * 2 ** 32);
    return { isStartFirst: (mode & START_FIRST) !== 0, seed: services.seed >>> 0, clock, windDownMs };
  }

  /** Whether the present node is ticked by a halt, or as a cleanup that one has left. */
  get isHalting(): boolean {
    return (
      (this.engine.mode & (LAST_TICK | STOPPING | FROZEN)) !== 0 || !!this.engine.lazyServices?.windDowns?.cleaning
    );
  }

  /** Whether the present node is ticked only to hand on work that had ended before a halt. */
  get isFinishing(): boolean {
    return (this.engine.mode & FROZEN) !== 0;
  }

  /** The cleanups whose parents were halted, in their order. */
  get cleanups(): NodeRecord[] {
    return this.engine.lazyServices?.windDowns?.cleanups.map(({ node }) => node) ?? [];
  }

  /** Whether a cleanup or a wind-down is under way, and not overdue. */
  get isWindingDown(): boolean {
    return this.engine.lazyServices?.windDowns?.areSettled === false;
  }

  /** After a FAILURE: the node of `lastFailure`, which this finds without making any words. */
  get failedNode(): NodeRecord {
    return this.engine.records[Math.max(verdictIndex(this.engine.verdict), 0)];
  }

  /** Makes the cleanups that `isEarly` picks wait, as for a wind-down, until the function that this returns is called. */
  holdCleanups(isEarly: (cleanup: NodeRecord) => boolean): (() => void) | undefined {
    const windDowns = this.engine.lazyServices?.windDowns;
    if (windDowns === undefined || windDowns.cleanups.length === 0) return undefined;
    const waits = windDowns.cleanups
      .filter(({ node }) => isEarly(node))
      .map(({ route, node }) => windDowns.begin([...route.slice(0, -1), (node.parent as NodeRecord).firstChild], true));
    return () => {
      for (const wait of waits) windDowns.leaveTime(wait);
    };
  }

  isHeld(node: NodeRecord): boolean {
    return isHeld(this.engine, node);
  }

  /** Halts the tree, and its cleanups too. */
  haltAll(): void {
    haltAll(this.engine);
  }

  /** Adds the reader that `make` gives. Returns the function that stops it. */
  follow(make: (excuser: Excuser) => JournalReader): () => void {
    return readJournal(this.engine, make);
  }

  flush(): void {
    flushJournal(this.engine);
  }

  report(report: Report): void {
    this.engine.report(report);
  }

  /** Writes an entry of any blackboard, and tells the journal's readers at once. */
  write(slot: number, value: unknown): void {
    const { engine } = this;
    const { current } = engine;
    // A tick may be held, but its node is not the writer.
    engine.current = -1;
    engine.writeFromOutside(slot, value);
    engine.current = current;
    this.flush();
  }

  /** Calls `wait` in the middle of a tick. However long that takes, to the tree it takes no time. */
  hold(wait: () => void): void {
    const { engine } = this;
    const { services } = engine;
    const heldAt = services.clock.now();
    const time = engine.now(heldAt);
    services.frozenAt = time;
    try {
      this.flush();
      engine.journal?.rest(undefined);
      wait();
    } finally {
      const heldMs = services.clock.now() - heldAt;
      services.heldMs += heldMs;
      if ((engine.mode & PAUSED) === 0) engine.setTime(time);
      services.driver?.held?.(heldMs);
    }
  }

  /**
   * Stops the tree's time between ticks, with ticks barred or not. The function that it returns lets both go on, as if
   * only `passedMs` had gone by, also for the trees that its actions run.
   */
  standStill(barsTicks: boolean): (passedMs: number) => void {
    const { engine } = this;
    const { services } = engine;
    const since = services.clock.now();
    services.frozenAt = engine.now(since);
    if (barsTicks) engine.mode |= STILL;
    return (passedMs) => {
      engine.mode &= ~STILL;
      services.heldMs += services.clock.now() - since - passedMs;
      if ((engine.mode & PAUSED) === 0) engine.setTime(engine.now() + passedMs);
      if (barsTicks) engine.wake();
    };
  }

  /** From now on the time is `time`, `isDue` answers for `context.reached`, and `onRead` hears of `context.now`. */
  stopTime(
    time: number,
    isDue: NonNullable<Services["isDue"]>,
    onRead?: (node: NodeRecord, context: never) => void,
  ): void {
    const { engine } = this;
    Object.assign(engine.services, { frozenAt: time, isDue });
    engine.readTime = (fresh) => {
      const node = engine.records[engine.current];
      if (fresh) onRead?.(node, engine.frames[node.form === ACTION ? node.activationSlot : node.frameSlot] as never);
      return time;
    };
  }

  /** From now on, a read that finds `open` first replaces it by what `decide` gives. Returns a read that does not. */
  decideOnRead(open: symbol, decide: (slot: number) => unknown): (slot: number) => unknown {
    const { engine } = this;
    const peek = engine.read.bind(engine);
    const write = engine.write.bind(engine);
    engine.read = (slot) => {
      const held = peek(slot);
      const value = held === open ? decide(slot) : held;
      if (held !== open || value === open) return held;
      engine.restore(slot, value, engine.versions[slot]);
      engine.writeLog?.write(slot, value);
      return value;
    };
    engine.write = (slot, value) => {
      // It may turn out to be unset.
      if (value === open) engine.blankings++;
      write(slot, value);
    };
    return peek;
  }

  /** Whether a node has drawn a random number since the last call. */
  hasDrawn(): boolean {
    const { services } = this.engine;
    const hasDrawn = services.seed !== undefined;
    services.seed = undefined;
    return hasDrawn;
  }

  statusOf(node: NodeRecord): Code {
    return statusOf(this.engine, node);
  }

  /** The index of a parent's running child. */
  branchOf(node: NodeRecord): number {
    return branchOf(this.engine, node);
  }

  /** Whether a series has skipped all its children before the one at `branch`. */
  hasOnlySkipped(series: NodeRecord, branch: number): boolean {
    return hasOnlySkipped(this.engine, series, branch);
  }

  /** What a loop or a quorum knows within its tick, besides its state. */
  localsOf(node: NodeRecord): unknown {
    const frame = frameOf(this.engine, node) as LoopFrame & Pick<QuorumFrame, "quorum">;
    return node.form === LOOP ? [frame.limit, frame.roundTick === this.engine.ticks] : frame.quorum;
  }

  /** The tick of an action's last start, or in which a control's present turn began. */
  stampOf(node: NodeRecord): number {
    return this.engine.words[node.stampSlot];
  }

  stateOf(node: NodeRecord): unknown {
    return this.engine.frames[node.form === ACTION ? node.activationSlot : node.frameSlot]?.state;
  }

  memoryOf(node: NodeRecord): unknown {
    return this.engine.frames[node.frameSlot]?.memory;
  }

  /** The context of a control with a `tick` of its own, and whether the child that it ticks may displace others. */
  policyOf(node: NodeRecord): { readonly repeated: boolean; readonly children: { readonly displaces: unknown } } {
    return frameOf(this.engine, node) as PolicyFrame;
  }
}
