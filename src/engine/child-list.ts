import type { Children, TickOptions } from "../define/context.ts";
import { LogicError } from "../define/errors.ts";
import type { Code, Status, TickResult } from "../model/status.ts";
import { codeOf, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, statusName } from "../model/status.ts";
import type { NodeRecord } from "./node-record.ts";
import type { ParentFrame } from "./parent-frame.ts";
import { tickAsCleanup } from "./stopping/cleanup.ts";
import { haltNode, resetNode } from "./stopping/halt.ts";
import { BY_RESULT, BY_TIMEOUT, haltCode, NO_HALT } from "./stopping/halt-cause.ts";
import { finishSettled } from "./stopping/settled-work.ts";
import { tickNode } from "./tick.ts";
import { FROZEN, STOPPING, type TreeState } from "./tree-state.ts";
import { REACHED, STATUS_BITS } from "./word.ts";

/** How a control or a decorator reaches its children. It keeps all that the laws need to know of them. */
export class ChildList implements Children {
  private readonly frame: ParentFrame;
  private readonly engine: TreeState;
  private readonly node: NodeRecord;
  readonly length: number;
  /** Within the parent's `tick`, the only time at which it may tick a child. */
  isOpen = false;
  /** Whether a child has answered in this call. */
  heard = false;
  /** In this call a child was ticked after another had run, so the place to go on from may be that of either. */
  isTangled = false;
  displaces: TickOptions["displaces"] = undefined;
  /** Every RUNNING child is in this range, so that a wide control is not searched on each tick. */
  firstRunning = 0;
  lastRunning = -1;
  /** The child that last returned RUNNING in this call, or the number of children. */
  branch = 0;
  /** The child that was last ticked in this activation. */
  lastTicked = -1;
  /** That tick has not returned. After an error or a halt, it was cut short. */
  isTicking = false;
  /** A tick has passed the parent by, and this child gave `earlyAnswer`. The parent has yet to ask for that. */
  early = -1;
  private earlyAnswer: Code = IDLE;

  constructor(frame: ParentFrame) {
    this.frame = frame;
    this.engine = frame.engine;
    this.node = frame.node;
    this.length = frame.node.children.length;
  }

  tick(index = 0, options?: TickOptions): TickResult {
    const { engine: tree, node } = this;
    if (tree.journal !== undefined) tree.tape?.tickChild(node, index, options);
    let status = this.earlyAnswer;
    if (index === this.early && index >= 0) this.early = -1;
    else if (this.early >= 0 && (tree.mode & FROZEN) !== 0 && codeOf(this.status(index)) > RUNNING) {
      // A child that cannot be asked again has its last answer, so that the result of settled work gets through.
      status = codeOf(this.status(index));
    } else {
      this.checkAccess(index);
      this.displaces = options === undefined ? undefined : options.displaces;
      this.lastTicked = index;
      if (this.lastRunning >= 0 && index !== this.firstRunning) this.isTangled = true;
      this.isTicking = true;
      try {
        const child = node.children[index];
        status = options?.cleanup === true ? tickAsCleanup(tree, child) : tickNode(tree, child);
      } catch (thrown) {
        // Recorded here, so that a control that catches it cannot go on as if nothing had happened.
        throw tree.catchThrow(thrown);
      }
      this.isTicking = false;
      tree.current = node.index;
    }
    return this.hear(index, status);
  }

  expire(index: number, deadline: number): TickResult | undefined {
    const { engine: tree, node } = this;
    this.checkAccess(index);
    tree.tape?.act("expire", node, index, deadline);
    const status = index === this.early ? RUNNING : finishSettled(tree, node.children[index], deadline, NO_HALT);
    tree.current = node.index;
    tree.stopIfAsked();
    if (status !== RUNNING) return this.hear(index, status);
    this.resetFor(index, BY_TIMEOUT);
    return undefined;
  }

  private hear(index: number, status: Code): TickResult {
    if (status === SKIPPED) return "SKIPPED";
    this.heard = true;
    if (status === SUCCESS) return "SUCCESS";
    if (status === FAILURE) this.frame.noteFailure(index);
    else this.noteRunning(index);
    return status === FAILURE ? "FAILURE" : "RUNNING";
  }

  status(index = 0): Status {
    if (index >>> 0 !== index || index >= this.length) this.child(index);
    return statusName(
      index === this.early ? RUNNING : this.engine.words[this.node.firstChildSlot + index] & STATUS_BITS,
    );
  }

  reset(index = 0, cause?: "timeout"): void {
    this.checkAccess(index);
    if (this.engine.journal !== undefined) this.engine.tape?.resetChild(this.node, index, cause);
    this.resetFor(index, cause === undefined ? BY_RESULT : BY_TIMEOUT);
  }

  private resetFor(index: number, cause: number): void {
    const { engine: tree, node } = this;
    if (index === this.early) this.early = -1;
    if (tree.words[node.firstChildSlot + index] === IDLE) return;
    resetNode(tree, node.children[index], haltCode(cause, node));
    tree.current = node.index;
    tree.stopIfAsked();
  }

  child(index: number): NodeRecord {
    const child = typeof index === "number" ? this.node.children[index] : undefined;
    if (child !== undefined) return child;
    throw new LogicError(this.node, `asked for child ${index}, but its children are 0 to ${this.length - 1}.`);
  }

  /** The siblings that `child` displaces, since it is being ticked with that option. */
  displacedBy(child: NodeRecord): readonly NodeRecord[] {
    const { displaces = [], node } = this;
    if (displaces !== "later") return displaces.map((index) => this.child(index)).filter((other) => other !== child);
    return node.children.slice(Math.max(child.branch + 1, this.firstRunning), this.lastRunning + 1);
  }

  clearRunning(): void {
    this.firstRunning = this.length;
    this.lastRunning = -1;
  }

  includeRunning(index: number): void {
    if (index < this.firstRunning) this.firstRunning = index;
    if (index > this.lastRunning) this.lastRunning = index;
  }

  keepEarly(index: number, answer: Code): void {
    this.lastTicked = index;
    if (this.firstRunning === this.lastRunning) this.clearRunning();
    this.early = index;
    this.earlyAnswer = answer;
  }

  /** Halts each RUNNING child that this call did not tick. */
  haltOrphans(): void {
    const { engine: tree, node, firstRunning, lastRunning } = this;
    this.clearRunning();
    for (let index = firstRunning; index <= lastRunning; index++) {
      const slot = node.firstChildSlot + index;
      const word = tree.words[slot];
      if ((word & STATUS_BITS) !== RUNNING) continue;
      if ((word & REACHED) === 0) haltNode(tree, node.children[index], haltCode(BY_RESULT, node));
      else {
        tree.words[slot] = word & ~REACHED;
        this.includeRunning(index);
      }
    }
  }

  private noteRunning(index: number): void {
    this.engine.words[this.node.firstChildSlot + index] |= REACHED;
    this.includeRunning(index);
    this.branch = index;
  }

  private checkAccess(index: number): void {
    const { engine: tree } = this;
    const isInTick = tree.current === this.node.index && this.isOpen === true && (tree.mode & STOPPING) === 0;
    if (!isInTick || index >>> 0 !== index || index >= this.length) this.refuse(index);
  }

  private refuse(index: number): never {
    const { engine: tree, node } = this;
    tree.stopIfAsked();
    this.frame.owner();
    this.child(index);
    throw new LogicError(node, "may tick or reset its children only within its own tick.");
  }
}
