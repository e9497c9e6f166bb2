import { tickCode } from "../define/answers.ts";
import type { ParentContext } from "../define/context.ts";
import type { Callback } from "../define/definition.ts";
import type { Code } from "../model/status.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED } from "../model/status.ts";
import { ChildList } from "./child-list.ts";
import { Frame } from "./frame.ts";
import { callOnHalted, resetChildren, resetNode } from "./halt.ts";
import { BY_RESULT, haltCode, NO_HALT } from "./halt-cause.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import { noteTurn } from "./preemption.ts";
import { tickNode } from "./tick.ts";
import { CLEANING_UP, NOTED, STOPPING, type TreeState, WALKING } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { BRANCH_SHIFT, markRunning, STATUS_BITS, statusOf, WAITING } from "./word.ts";

function holdsWaitingAction(tree: TreeState, node: NodeRecord): boolean {
  if (statusOf(tree, node) !== RUNNING) return false;
  if (node.form !== ACTION) return node.children.some((child) => holdsWaitingAction(tree, child));
  return tree.frames[node.activationSlot] === undefined;
}

/** The context of a control or a decorator that has a `tick` of its own. It keeps the laws whatever that policy does. */
export class PolicyFrame extends Frame implements ParentContext {
  readonly children: ChildList = new ChildList(this.engine, this.node);
  repeated = false;
  /** Between its start and its end. */
  active = false;

  /** Unless it is IDLE, `answer` is the result that the running child has just given. */
  run(answer: Code): Code {
    const { engine: tree, node, children } = this;
    const word = tree.words[node.slot];
    if (answer !== IDLE) children.keepEarly(word >> BRANCH_SHIFT, answer);
    else if ((word & STATUS_BITS) !== RUNNING) this.start(word !== IDLE);
    else if ((word & WAITING) !== 0 && (tree.mode & WALKING) === 0 && !children.tickRunning()) return RUNNING;

    tree.current = node.index;
    children.heard = children.isUnsettled = false;
    children.branch = children.length;
    children.isOpen = true;
    const decision = node.tick(this, tree.env);
    children.isOpen = false;
    children.early = -1;
    tree.stopIfAsked();
    const status = tickCode(node, decision);

    if (status === FAILURE && this.reason === undefined && children.failedVerdict >= 0) {
      tree.verdict = children.failedVerdict;
      tree.reason = children.failedReason;
    } else if (status !== SKIPPED && (children.heard === false || (status === FAILURE && this.reason !== undefined))) {
      giveVerdict(tree, node, status, this.reason);
    }
    if (status === RUNNING) this.goOn(word);
    else {
      resetChildren(tree, node, 0, children.length, haltCode(BY_RESULT, node));
      this.end();
    }
    return status;
  }

  activate(repeated: boolean): void {
    const { children } = this;
    this.repeated = repeated;
    this.active = true;
    children.lastTicked = children.lastRunning = children.failedVerdict = -1;
    children.firstRunning = children.length;
  }

  /** Halts its children and then itself. A cleanup gets its tick between the two. */
  halt(code: number): void {
    const { engine: tree, node, children } = this;
    children.isOpen = false;
    children.early = -1;
    const cleanup = node.behavior.cleanupChild && this.active ? this.owedCleanup(code) : undefined;
    resetChildren(tree, node, 0, children.length, code);
    if (!this.active) return;
    if (cleanup !== undefined) this.cleanUp(cleanup, code);
    tree.current = node.index;
    tree.haltCode = code;
    callOnHalted(tree, node, this);
    this.end();
    tree.haltCode = NO_HALT;
  }

  private start(repeated: boolean): void {
    const { engine: tree, node } = this;
    tree.current = node.index;
    markRunning(tree, node);
    if (node.requiredSlots.length > 0 && !this.holdInputs()) this.requireInputs();
    if (node.makeState !== undefined) this.state = node.makeState();
    this.activate(repeated);
  }

  /** Ends a tick in which it stays RUNNING. `word` is its own, from before that tick. */
  private goOn(word: number): void {
    const { engine: tree, node, children } = this;
    children.haltOrphans();
    const { firstRunning, lastRunning, branch } = children;
    let flags = RUNNING;
    if (lastRunning < 0) {
      // As in BehaviorTree.CPP, a decorator's child is reset as soon as it has finished.
      if (node.isDecorator === true) resetNode(tree, node.children[0], haltCode(BY_RESULT, node));
    } else if (node.waits === true && children.isUnsettled === false) {
      flags = firstRunning === branch && lastRunning === branch ? node.runningWord | WAITING : RUNNING | WAITING;
    }
    tree.words[node.slot] = flags | (branch << BRANCH_SHIFT);
    if (node.stampSlot >= 0) noteTurn(tree, node, branch, word);
    tree.stopIfAsked();
  }

  private end(): void {
    if (this.cleanups !== undefined) this.release(this.node);
    this.active = false;
    this.reason = undefined;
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
    resetChildren(tree, node, 0, children.length, code);
  }

  /** A control may keep `wake`, to call between ticks. */
  protected override isLive(): boolean {
    return this.active;
  }

  protected override note(): void {
    this.owner();
  }
}
