import { tickCode } from "../define/answers.ts";
import type { ParentContext } from "../define/context.ts";
import type { HaltCause } from "../define/tree-node.ts";
import { type Code, FAILURE, IDLE, RUNNING, SKIPPED } from "../model/status.ts";
import { ChildList } from "./child-list.ts";
import type { NodeRecord } from "./node-record.ts";
import { ParentFrame } from "./parent-frame.ts";
import { owesCleanup, waitForOwnCleanup } from "./stopping/cleanup.ts";
import { callOnHalted, resetChildren } from "./stopping/halt.ts";
import { BY_RESULT, haltCause, haltCode, NO_HALT } from "./stopping/halt-cause.ts";
import { haltAllButCleanups, haltWithLastTick } from "./stopping/halt-children.ts";
import { HAS_DEADLINES, OWES_CLEANUPS, PROMPT, type TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { markRunning, resumeAt, STATUS_BITS, statusOf } from "./word.ts";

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
      if (this.owesCleanup()) return ~waitForOwnCleanup(this.engine, this.node);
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

  override moveTo(tree: TreeState, node: NodeRecord): void {
    super.moveTo(tree, node);
    Object.assign(this.children, { engine: tree, node, length: node.children.length });
  }

  private activate(repeated: boolean): void {
    const { children } = this;
    this.repeated = repeated;
    this.active = true;
    this.turn = children.lastTicked = -1;
    children.isTicking = false;
    children.clearRunning();
  }

  /** Halts its children and then itself. */
  halt(code: number): void {
    const { engine: tree, node, children } = this;
    const { cleanupChild, lastTickChild } = node.behavior;
    children.early = -1;
    if (this.active && cleanupChild !== undefined) haltAllButCleanups(this, code);
    else if (this.active && lastTickChild !== undefined) haltWithLastTick(this, code);
    else resetChildren(tree, node, code);
    children.isOpen = false;
    if (!this.active) return;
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
    const answer = (tree.mode & PROMPT) === 0 ? tick(this, tree.env) : tree.call(tick, this);
    children.isOpen = false;
    children.early = -1;
    tree.stopIfAsked();
    const status = tickCode(node, answer);
    const hasOwnReason = status === FAILURE && this.reason !== undefined;
    if (hasOwnReason) this.failedVerdict = -1;
    if (hasOwnReason || (children.heard === false && status !== SKIPPED)) giveVerdict(tree, node, status, this.reason);
    // Its end would halt a cleanup that it came to owe while it ran.
    if (status === RUNNING || ((tree.mode & OWES_CLEANUPS) !== 0 && this.owesCleanup())) return this.goOn();
    this.finish(status);
    this.end();
    return ~status;
  }

  private owesCleanup(): boolean {
    return this.node.behavior.cleanupChild !== undefined && owesCleanup(this.engine, this.node);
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

  /** It is set in `tick` too, when settled work gives the node a last result before a halt. */
  override get haltCause(): HaltCause | undefined {
    const code = this.engine.lazyServices?.finishing?.haltCode ?? NO_HALT;
    return code === NO_HALT ? super.haltCause : haltCause(this.engine, code);
  }

  /** A child that answered while the tick passed this node by was in time. */
  protected override hasReached(time: number, node: NodeRecord): boolean {
    const { dueAt, finishing } = this.engine.services;
    return (this.children.early < 0 || time < dueAt || finishing !== undefined) && super.hasReached(time, node);
  }

  protected override askForTime(time: number): void {
    const { engine: tree } = this;
    const { services } = tree;
    super.askForTime(time);
    if (this.node.passes && this.children.isOpen && !services.isDue && time < this.deadline) {
      this.deadline = time;
      tree.tape?.act("deadline", this.node, time);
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
