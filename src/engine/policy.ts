import { tickCode } from "../define/answers.ts";
import type { ParentContext } from "../define/context.ts";
import type { Callback } from "../define/definition.ts";
import { type Code, FAILURE, IDLE, RUNNING, SKIPPED } from "../model/status.ts";
import { ChildList } from "./child-list.ts";
import { callOnHalted, resetChildren } from "./halt.ts";
import { BY_RESULT, haltCode, NO_HALT } from "./halt-cause.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import { ParentFrame } from "./parent-frame.ts";
import { tickNode } from "./tick.ts";
import { CLEANING_UP, HAS_DEADLINES, NOTED, STOPPING, type TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { markRunning, resumeAt, STATUS_BITS, statusOf } from "./word.ts";

function holdsWaitingAction(tree: TreeState, node: NodeRecord): boolean {
  if (statusOf(tree, node) !== RUNNING) return false;
  if (node.form !== ACTION) return node.children.some((child) => holdsWaitingAction(tree, child));
  return tree.frames[node.activationSlot] === undefined;
}

/** The context of a control or a decorator that has a `tick` of its own. It keeps the laws whatever that policy does. */
export class PolicyFrame extends ParentFrame implements ParentContext {
  readonly children: ChildList = new ChildList(this);
  repeated = false;
  /** Between its start and its end. */
  active = false;
  /** The child that ran at the end of its last tick, the number of children if none did, or -1 before that tick. */
  turn = -1;
  /** The earliest time that it asked for in its last call. Until then, a tick may pass it by. */
  deadline = Infinity;
  isListed = false;

  enter(word: number): number {
    if ((word & STATUS_BITS) !== RUNNING) {
      markRunning(this.engine, this.node);
      this.takeInputs(word);
      this.failedVerdict = -1;
      const { makeState } = this.node;
      if (makeState !== undefined) this.state = makeState();
      this.activate(word !== IDLE);
    }
    return this.decide();
  }

  take(index: number, status: Code): number {
    if (status === RUNNING) return ~RUNNING;
    this.children.keepEarly(index, status);
    return this.decide();
  }

  /** Goes on from a snapshot, once its children have their statuses. */
  restore(repeated: boolean, turn: number): void {
    const { engine, node, children } = this;
    this.activate(repeated);
    this.turn = turn;
    for (const child of node.children) if (statusOf(engine, child) === RUNNING) children.includeRunning(child.branch);
  }

  private activate(repeated: boolean): void {
    const { children } = this;
    this.repeated = repeated;
    this.active = true;
    this.turn = children.lastTicked = -1;
    children.clearRunning();
  }

  /** Halts its children and then itself. A cleanup gets its tick between the two. */
  halt(code: number): void {
    const { engine: tree, node, children } = this;
    children.isOpen = false;
    children.early = -1;
    const cleanup = node.behavior.cleanupChild && this.active ? this.owedCleanup(code) : undefined;
    resetChildren(tree, node, code);
    if (!this.active) return;
    if (cleanup !== undefined) this.cleanUp(cleanup, code);
    tree.current = node.index;
    tree.haltCode = code;
    callOnHalted(tree, node, this);
    this.end();
    tree.haltCode = NO_HALT;
  }

  private decide(): number {
    const { engine: tree, node, children } = this;
    const { tick } = node;
    tree.current = node.index;
    this.deadline = Infinity;
    children.heard = children.isTangled = false;
    children.branch = children.length;
    children.isOpen = true;
    const answer = tick(this, tree.env);
    children.isOpen = false;
    children.early = -1;
    tree.stopIfAsked();
    const status = tickCode(node, answer);
    const hasOwnReason = status === FAILURE && this.reason !== undefined;
    if (hasOwnReason) this.failedVerdict = -1;
    if (hasOwnReason || (children.heard === false && status !== SKIPPED)) giveVerdict(tree, node, status, this.reason);
    if (status === RUNNING) return this.goOn();
    this.finish(status);
    this.end();
    return ~status;
  }

  private goOn(): number {
    const { engine: tree, node, children } = this;
    children.haltOrphans();
    // As in BehaviorTree.CPP, a decorator's child is reset as soon as it has finished.
    if (children.lastRunning < 0 && node.isDecorator === true) resetChildren(tree, node, haltCode(BY_RESULT, node));
    if (node.stampSlot >= 0 && this.turn !== children.branch) tree.words[node.stampSlot] = tree.ticks;
    this.turn = children.branch;
    if (node.passes === true && (children.firstRunning !== children.lastRunning || children.isTangled === true))
      resumeAt(tree, node.top, node);
    return ~RUNNING;
  }

  private end(): void {
    if (this.cleanups !== undefined) this.release(this.node);
    this.active = false;
    this.reason = undefined;
    this.deadline = Infinity;
  }

  /**
   * The child that is owed a cleanup tick once the others are halted, if any. A cleanup that has begun is owed none;
   * but one that is held up by a wind-down gets its tick now, while it still has its place.
   */
  private owedCleanup(code: number): number | undefined {
    const { engine: tree, node, children } = this;
    tree.haltCode = code;
    const index = tree.attempt(node, node.behavior.cleanupChild as Callback, this, tree.env);
    tree.haltCode = NO_HALT;
    if (typeof index !== "number") return undefined;
    const child = node.children[index];
    if (child === undefined || (children.lastTicked !== index && statusOf(tree, child) !== RUNNING)) return index;
    if (holdsWaitingAction(tree, child)) this.cleanUp(index, code);
    return undefined;
  }

  /** Gives a child one tick, whatever is ending the tick around it, and then halts it. */
  private cleanUp(index: number, code: number): void {
    const { engine: tree, node, children } = this;
    const { mode, verdict, reason } = tree;
    tree.mode = (mode & ~(STOPPING | NOTED)) | CLEANING_UP;
    try {
      tickNode(tree, children.child(index));
    } catch (thrown) {
      tree.catchThrow(thrown);
    }
    tree.mode = (tree.mode & ~CLEANING_UP) | (mode & (STOPPING | CLEANING_UP));
    tree.verdict = verdict;
    tree.reason = reason;
    resetChildren(tree, node, code);
  }

  /** A child that answered while the tick passed this node by was in time. */
  protected override hasReached(time: number): boolean {
    return (this.children.early < 0 || time < this.engine.services.dueAt) && super.hasReached(time);
  }

  protected override askForTime(time: number): void {
    const { engine: tree } = this;
    const { services } = tree;
    super.askForTime(time);
    if (this.node.passes && this.children.isOpen && !services.isDue && time < this.deadline) {
      this.deadline = time;
      if (!this.isListed) services.waiters.push(this);
      this.isListed = true;
      tree.mode |= HAS_DEADLINES;
    }
  }

  /** A control may keep `wake`, to call between ticks. */
  protected override isLive(): boolean {
    return this.active;
  }

  protected override note(): void {
    this.owner();
  }
}
