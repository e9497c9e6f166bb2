import { type Code, codeOf, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../model/status.ts";
import { Frame } from "./frame.ts";
import type { NodeRecord } from "./node-record.ts";
import { resetChildren } from "./stopping/halt.ts";
import { BY_RESULT, haltCode } from "./stopping/halt-cause.ts";
import type { TreeState } from "./tree-state.ts";
import { hasReason, setVerdict, verdictIndex } from "./verdict.ts";
import { markRunning, resumeAt, STATUS_BITS } from "./word.ts";

/**
 * The frame of a parent that is no series. Its two methods give the walk its next step: the index of a child to tick,
 * or the complement of the parent's own status.
 */
export abstract class ParentFrame extends Frame {
  /** The verdict of the child that last failed in this activation, to pass on if this node fails later. */
  failedVerdict = -1;
  failedReason: string | undefined = undefined;

  /** A tick has come to the node, whose word this is. */
  abstract enter(word: number): number;
  /** The child at `index` has answered. */
  abstract take(index: number, status: Code): number;

  /** The last failure is the one to pass on, unless it would hide another child's reason behind none, as a recovery's may. */
  noteFailure(index: number): void {
    const { engine: tree, failedVerdict } = this;
    if (hasReason(failedVerdict) && !hasReason(tree.verdict)) {
      const { children } = this.node;
      const earlier = verdictIndex(failedVerdict);
      if (earlier < children[index].index || earlier >= (children[index + 1]?.index ?? Infinity)) return;
    }
    this.failedVerdict = tree.verdict;
    if (this.failedReason !== tree.reason) this.failedReason = tree.reason;
  }

  /** Makes the inputs ready to read, and checks them if the node is starting. Says whether they can never change. */
  protected takeInputs(word: number): boolean {
    const { engine: tree, node } = this;
    tree.current = node.index;
    if ((word & STATUS_BITS) !== RUNNING && node.requiredSlots.length > 0 && !this.holdInputs()) this.requireInputs();
    return node.hasFixedInputs;
  }

  /** Its children have no more to do. */
  protected finish(status: Code): number {
    const { engine: tree, node } = this;
    if (status === FAILURE && this.failedVerdict >= 0) {
      tree.verdict = this.failedVerdict;
      tree.reason = this.failedReason;
    }
    resetChildren(tree, node, haltCode(BY_RESULT, node));
    return ~status;
  }
}

const ENDLESS = -1;

const askRounds = ({ node, inputs }: Frame): unknown => node.behavior.rounds?.(inputs as never);
const askQuorum = ({ node, inputs }: Frame): unknown => node.behavior.quorum?.(inputs as never, node.children.length);

/** Runs its child again after one of its results: Repeat and RetryUntilSuccessful. */
export class LoopFrame extends ParentFrame {
  override state = { rounds: 0 };
  limit = 0;
  /** The tick in which the present round began. */
  roundTick = 0;
  private knowsLimit = false;
  private readonly again = codeOf(this.node.behavior.repeatOn);
  private readonly alwaysEndsTick = this.node.behavior.endsTick === "always";
  private readonly neverEndsTick = this.node.behavior.endsTick === "never";

  enter(word: number): number {
    const { engine: tree, node } = this;
    if ((word & STATUS_BITS) !== RUNNING) {
      markRunning(tree, node);
      this.state.rounds = 0;
      this.roundTick = tree.ticks;
    } else if (tree.words[node.firstChildSlot] === IDLE) this.roundTick = tree.ticks;
    if (this.knowsLimit === false) this.readLimit(word);
    return this.state.rounds < this.limit || this.limit === ENDLESS
      ? 0
      : this.finish(setVerdict(tree, node, this.again));
  }

  take(_: number, status: Code): number {
    const { engine: tree, limit } = this;
    if (status !== RUNNING && tree.journal !== undefined) tree.journal.resetFirst(this.node, 1);
    if (status !== this.again) return status === SKIPPED && this.alwaysEndsTick ? this.pause() : ~status;
    if (limit !== ENDLESS && ++this.state.rounds >= limit) return ~status;
    // After a round that took no time the tick ends, so that guards above are asked and messages are read.
    const wasInstant = this.roundTick === tree.ticks && (limit === ENDLESS || !this.neverEndsTick);
    this.roundTick = tree.ticks;
    if (!wasInstant && !this.alwaysEndsTick) return 0;
    if (limit === ENDLESS) tree.tickAgain();
    else tree.wake();
    return this.pause();
  }

  override moveTo(tree: TreeState, node: NodeRecord): void {
    super.moveTo(tree, node);
    this.knowsLimit = false;
  }

  private readLimit(word: number): void {
    const isFixed = this.takeInputs(word);
    this.limit = this.engine.call(askRounds, this) as number;
    this.knowsLimit = isFixed;
  }

  private pause(): number {
    if (this.node.passes === true) resumeAt(this.engine, this.node.top, this.node);
    return ~RUNNING;
  }
}

/** Ticks all its unfinished children until enough have succeeded or failed: Parallel. */
export class QuorumFrame extends ParentFrame {
  override state = { successes: 0, failures: 0 };
  readonly quorum = { successes: 0, failures: 0, skipsSucceed: false };
  /** Its quorum is fixed, and none is met before a child has answered. */
  private knowsQuorum = false;
  /** In this tick. */
  private skipped = 0;

  enter(word: number): number {
    const { engine: tree, node } = this;
    if ((word & STATUS_BITS) !== RUNNING) {
      markRunning(tree, node);
      this.state.successes = this.state.failures = 0;
      this.failedVerdict = -1;
    }
    if (this.knowsQuorum === false) this.readQuorum(word);
    this.skipped = 0;
    return (tree.words[node.firstChildSlot] & STATUS_BITS) <= RUNNING ? 0 : this.take(0, IDLE);
  }

  take(index: number, status: Code): number {
    if (status > RUNNING || this.knowsQuorum === false) {
      const result = this.count(index, status);
      if (result !== RUNNING) return this.finish(status === IDLE ? setVerdict(this.engine, this.node, result) : result);
    }
    const { words } = this.engine;
    const { firstChildSlot, children } = this.node;
    for (let next = index + 1; next < children.length; next++) {
      if ((words[firstChildSlot + next] & STATUS_BITS) <= RUNNING) return next;
    }
    return this.skipped === children.length ? ~SKIPPED : ~RUNNING;
  }

  override moveTo(tree: TreeState, node: NodeRecord): void {
    super.moveTo(tree, node);
    this.knowsQuorum = false;
  }

  private readQuorum(word: number): void {
    const { quorum, node } = this;
    const isFixed = this.takeInputs(word);
    Object.assign(quorum, { skipsSucceed: false }, this.engine.call(askQuorum, this));
    this.knowsQuorum =
      isFixed && quorum.successes > 0 && quorum.successes <= node.children.length && quorum.failures > 0;
  }

  private count(index: number, status: Code): Code {
    const { state } = this;
    const { successes, failures, skipsSucceed } = this.quorum;
    if (status === SUCCESS) state.successes++;
    else if (status === SKIPPED) this.skipped++;
    else if (status === FAILURE) {
      state.failures++;
      this.noteFailure(index);
    }
    if (state.successes + (skipsSucceed === true ? this.skipped : 0) >= successes) return SUCCESS;
    return this.node.children.length - state.failures < successes || state.failures === failures ? FAILURE : RUNNING;
  }
}
