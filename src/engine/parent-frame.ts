import type { Quorum } from "../define/parents.ts";
import type { Code } from "../model/status.ts";
import { codeOf, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../model/status.ts";
import { Frame } from "./frame.ts";
import { resetChildren } from "./halt.ts";
import { BY_RESULT, haltCode } from "./halt-cause.ts";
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

  protected start(): void {
    const { engine: tree, node } = this;
    markRunning(tree, node);
    this.failedVerdict = -1;
    tree.current = node.index;
    if (node.requiredSlots.length > 0 && !this.holdInputs()) this.requireInputs();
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

/** Runs its child again after one of its results: Repeat and RetryUntilSuccessful. */
export class LoopFrame extends ParentFrame {
  declare state: { rounds: number };
  limit: number | undefined = undefined;
  /** The tick in which the present round began. */
  roundTick = 0;
  private readonly again = codeOf(this.node.behavior.repeatOn);
  private readonly endsTick = this.node.behavior.endsTick ?? "afterInstantRound";

  enter(word: number): number {
    const { engine: tree, node } = this;
    if ((word & STATUS_BITS) !== RUNNING) {
      this.start();
      if (this.state === undefined) this.state = { rounds: 0 };
      else this.state.rounds = 0;
    }
    if (node.hasFixedInputs === false || this.limit === undefined) {
      tree.current = node.index;
      this.limit = node.behavior.rounds?.(this.inputs as never) as number;
    }
    if (this.limit !== ENDLESS && this.state.rounds >= this.limit)
      return this.finish(setVerdict(tree, node, this.again));
    if (tree.words[node.firstChildSlot] === IDLE) this.roundTick = tree.ticks;
    return 0;
  }

  take(_: number, status: Code): number {
    const { engine: tree, node, limit } = this;
    if (status !== RUNNING && tree.journal !== undefined) tree.journal.resetFirst(node, 1);
    if (status === SKIPPED && this.endsTick === "always") return this.pause();
    if (status !== this.again || (limit !== ENDLESS && ++this.state.rounds >= (limit as number))) return ~status;
    // After a round that took no time the tick ends, so that guards above are asked and messages are read.
    if (
      this.endsTick === "always" ||
      (this.roundTick === tree.ticks && (limit === ENDLESS || this.endsTick !== "never"))
    ) {
      if (limit === ENDLESS) tree.tickAgain();
      else tree.wake();
      return this.pause();
    }
    this.roundTick = tree.ticks;
    return 0;
  }

  private pause(): number {
    if (this.node.passes === true) resumeAt(this.engine, this.node.top, this.node);
    return ~RUNNING;
  }
}

/** Ticks all its unfinished children until enough have succeeded or failed: Parallel. */
export class QuorumFrame extends ParentFrame {
  declare state: { successes: number; failures: number };
  quorum: Quorum | undefined = undefined;
  /** In this tick. */
  private skipped = 0;

  enter(word: number): number {
    const { engine: tree, node } = this;
    if ((word & STATUS_BITS) !== RUNNING) {
      this.start();
      if (this.state === undefined) this.state = { successes: 0, failures: 0 };
      else this.state.successes = this.state.failures = 0;
    }
    if (node.hasFixedInputs === false || this.quorum === undefined) {
      tree.current = node.index;
      this.quorum = node.behavior.quorum?.(this.inputs as never, node.children.length) as Quorum;
    }
    this.skipped = 0;
    return (tree.words[node.firstChildSlot] & STATUS_BITS) <= RUNNING ? 0 : this.take(0, IDLE);
  }

  take(index: number, status: Code): number {
    const { engine: tree, node } = this;
    const { length } = node.children;
    if (status !== RUNNING || index === 0) {
      const result = this.count(index, status);
      if (result !== RUNNING) return this.finish(status === IDLE ? setVerdict(tree, node, result) : result);
    }
    for (let next = index + 1; next < length; next++) {
      if ((tree.words[node.firstChildSlot + next] & STATUS_BITS) <= RUNNING) return next;
    }
    return this.skipped === length ? ~SKIPPED : ~RUNNING;
  }

  private count(index: number, status: Code): Code {
    const { state } = this;
    const { successes, failures, skipsSucceed } = this.quorum as Quorum;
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
