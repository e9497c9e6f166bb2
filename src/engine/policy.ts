import { tickCode } from "../define/answers.ts";
import type { Children, ParentContext, TickOptions } from "../define/context.ts";
import { LogicError } from "../define/errors.ts";
import { BRANCH_SHIFT, type Code, FAILURE, IDLE, REACHED, RUNNING, SKIPPED, STATUS_BITS } from "../model/status.ts";
import { ChildList } from "./child-list.ts";
import { Frame } from "./frame.ts";
import { resetChildren, resetNode } from "./halt.ts";
import { BY_RESULT, haltCode } from "./halt-cause.ts";
import { ACTION, type NodeRecord } from "./node-record.ts";
import { tickNode } from "./tick.ts";
import { CLEANING_UP, NOTED, STOPPING, type TreeState } from "./tree-state.ts";
import { giveVerdict, hasReason, verdictIndex } from "./verdict.ts";
import { trackWindDown } from "./wind-down.ts";
import { markRunning, statusOf } from "./word.ts";

const NO_NODES: readonly NodeRecord[] = [];

function holdsWaitingAction(tree: TreeState, node: NodeRecord): boolean {
  if (statusOf(tree, node) !== RUNNING) return false;
  if (node.form !== ACTION) return node.children.some((child) => holdsWaitingAction(tree, child));
  return tree.frames[node.activationSlot] === undefined;
}

/** The context of a control or a decorator that has a `tick` of its own, and what the engine keeps about its children. */
export class PolicyFrame extends Frame implements ParentContext {
  readonly children: Children = new ChildList(this);
  repeated = false;
  /** Between its start and its end. */
  active = false;
  /** Within its `tick`, the only time at which it may tick a child. */
  deciding = false;
  /** Whether a child has answered in this call. */
  heard = false;
  displaces: TickOptions["displaces"] = undefined;
  /** Every RUNNING child is in this range, so that a wide control is not searched on each tick. */
  firstRunning = 0;
  lastRunning = -1;
  /** The child that last returned RUNNING in this call, or the number of children. */
  branch = 0;
  /** The child that was last ticked in this activation. */
  lastTicked = -1;
  /** The verdict of the child that last failed in this activation, to pass on if this node fails later. */
  failedVerdict = -1;
  failedReason: string | undefined = undefined;

  /** The siblings that `child` displaces, if it is being ticked with that option. */
  displacedBy(child: NodeRecord): readonly NodeRecord[] {
    const { displaces, node } = this;
    if (displaces === undefined) return NO_NODES;
    if (displaces !== "later") return displaces.map((index) => this.child(index)).filter((other) => other !== child);
    if (this.lastRunning <= child.branch) return NO_NODES;
    return node.children.slice(Math.max(child.branch + 1, this.firstRunning), this.lastRunning + 1);
  }

  child(index: number): NodeRecord {
    const { children } = this.node;
    const child = typeof index === "number" ? children[index] : undefined;
    if (child !== undefined) return child;
    throw new LogicError(this.node, `asked for child ${index}, but its children are 0 to ${children.length - 1}.`);
  }

  activate(repeated: boolean): void {
    this.repeated = repeated;
    this.active = true;
    this.lastTicked = -1;
    this.failedVerdict = -1;
    this.firstRunning = this.node.children.length;
    this.lastRunning = -1;
  }

  /** Halts each RUNNING child that this call did not tick. */
  haltOrphans(): void {
    const { tree, node, firstRunning, lastRunning } = this;
    this.firstRunning = node.children.length;
    this.lastRunning = -1;
    for (let index = firstRunning; index <= lastRunning; index++) {
      const slot = node.firstChildSlot + index;
      const word = tree.words[slot];
      if ((word & STATUS_BITS) !== RUNNING) continue;
      if ((word & REACHED) === 0) resetNode(tree, node.children[index], haltCode(BY_RESULT, node));
      else {
        tree.words[slot] = word & ~REACHED;
        this.includeRunning(index);
      }
    }
  }

  /** The last failure is the one to pass on, unless it would hide another child's reason behind none, as a recovery's may. */
  noteFailure(index: number): void {
    const { tree, failedVerdict } = this;
    if (hasReason(failedVerdict) && !hasReason(tree.verdict)) {
      const { children } = this.node;
      const earlier = verdictIndex(failedVerdict);
      if (earlier < children[index].index || earlier >= (children[index + 1]?.index ?? Infinity)) return;
    }
    this.failedVerdict = tree.verdict;
    if (this.failedReason !== tree.reason) this.failedReason = tree.reason;
  }

  includeRunning(index: number): void {
    if (index < this.firstRunning) this.firstRunning = index;
    if (index > this.lastRunning) this.lastRunning = index;
  }

  /**
   * Before its children are halted: the child that is owed a cleanup tick after that, if any. A cleanup that has begun
   * is owed none; but one that is held up by a wind-down gets its tick now, while it still has its place.
   */
  prepareHalt(): number | undefined {
    const { tree, node } = this;
    this.deciding = false;
    const { cleanupChild } = node.behavior;
    const index = this.active && cleanupChild ? tree.attempt(node, cleanupChild, this, tree.env) : undefined;
    if (typeof index !== "number") return undefined;
    const child = node.children[index];
    if (child === undefined || (this.lastTicked !== index && statusOf(tree, child) !== RUNNING)) return index;
    if (holdsWaitingAction(tree, child)) this.cleanUp(index);
    return undefined;
  }

  /** Its own part of a halt, after its children's. */
  halt(cleanupIndex: number | undefined): void {
    const { tree, node } = this;
    if (!this.active) return;
    if (cleanupIndex !== undefined) this.cleanUp(cleanupIndex);
    if (node.onHalted !== undefined) trackWindDown(tree, node, tree.attempt(node, node.onHalted, this, tree.env));
    this.end();
  }

  end(): void {
    if (this.cleanups !== undefined) this.release(this.node);
    this.active = false;
    this.reason = undefined;
  }

  /** Gives a child one tick, whatever is ending the tick around it, and then halts it. */
  private cleanUp(index: number): void {
    const { tree, node } = this;
    const { mode, verdict, reason, haltCode: cause } = tree;
    tree.mode = (mode & ~(STOPPING | NOTED)) | CLEANING_UP;
    tree.haltCode = -1;
    try {
      tickNode(tree, this.child(index));
    } catch (thrown) {
      tree.catchThrow(thrown);
    }
    tree.mode = (tree.mode & ~CLEANING_UP) | (mode & (STOPPING | CLEANING_UP));
    tree.verdict = verdict;
    tree.reason = reason;
    tree.haltCode = cause;
    resetChildren(tree, node, 0, node.children.length, cause);
  }

  /** A control may keep `wake`, to call between ticks. */
  protected override isLive(): boolean {
    return this.active;
  }

  protected override note(): void {
    this.owner();
  }
}

export const policyFrameOf = (tree: TreeState, node: NodeRecord): PolicyFrame => {
  tree.frames[node.frameSlot] ??= new PolicyFrame(tree, node);
  return tree.frames[node.frameSlot] as PolicyFrame;
};

/** Ticks a control or a decorator, and then keeps the laws whatever its policy did. */
export const runPolicy = (tree: TreeState, node: NodeRecord): Code => {
  tree.current = node.index;
  const frame = policyFrameOf(tree, node);
  const word = tree.words[node.slot];
  if ((word & STATUS_BITS) !== RUNNING) {
    markRunning(tree, node, word & STATUS_BITS);
    if (node.requiredSlots.length > 0) {
      frame.requireInputs();
      frame.holdInputs();
    }
    frame.renew();
    frame.activate(word !== IDLE);
  }
  frame.heard = false;
  frame.branch = node.children.length;
  frame.deciding = true;
  const answer = node.tick(frame, tree.env);
  frame.deciding = false;
  tree.stopIfAsked();
  const status = tickCode(node, answer);

  if (status === FAILURE && frame.reason === undefined && frame.failedVerdict >= 0) {
    tree.verdict = frame.failedVerdict;
    tree.reason = frame.failedReason;
  } else if (status !== SKIPPED && (frame.heard === false || (status === FAILURE && frame.reason !== undefined))) {
    giveVerdict(tree, node, status, frame.reason);
  }

  if (status !== RUNNING) {
    resetChildren(tree, node, 0, node.children.length, haltCode(BY_RESULT, node));
    frame.end();
    return status;
  }
  frame.haltOrphans();
  // As in BehaviorTree.CPP, a decorator's child is reset as soon as it has finished.
  if (frame.lastRunning < 0 && tree.words[node.firstChildSlot] !== IDLE && node.kind === "decorator")
    resetChildren(tree, node, 0, 1, haltCode(BY_RESULT, node));
  tree.words[node.slot] = RUNNING | (frame.branch << BRANCH_SHIFT);
  if (node.stampSlot >= 0 && tree.words[node.slot] !== (word & ~REACHED)) tree.words[node.stampSlot] = tree.ticks;
  tree.stopIfAsked();
  return RUNNING;
};
