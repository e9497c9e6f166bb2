import type { Children, TickOptions } from "../define/context.ts";
import { LogicError } from "../define/errors.ts";
import type { Code, Status, TickResult } from "../model/status.ts";
import { FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, statusName } from "../model/status.ts";
import { frameOf } from "./frame.ts";
import { haltNode, resetNode } from "./halt.ts";
import { BY_RESULT, BY_TIMEOUT, haltCode } from "./halt-cause.ts";
import type { NodeRecord } from "./node-record.ts";
import { tickNode } from "./tick.ts";
import { PROBED, STOPPING, type TreeState } from "./tree-state.ts";
import { hasReason, verdictIndex } from "./verdict.ts";
import { REACHED, STATUS_BITS } from "./word.ts";

/** How a control or a decorator reaches its children. It keeps all that the laws need to know of them. */
export class ChildList implements Children {
  readonly engine: TreeState;
  readonly node: NodeRecord;
  readonly length: number;
  /** Within the parent's `tick`, the only time at which it may tick a child. */
  isOpen = false;
  /** Whether a child has answered in this call. */
  heard = false;
  /** A child was skipped in this call, or could displace others, so the next tick must ask the parent again. */
  isUnsettled = false;
  displaces: TickOptions["displaces"] = undefined;
  /** Every RUNNING child is in this range, so that a wide control is not searched on each tick. */
  firstRunning = 0;
  lastRunning = -1;
  /** The child that last returned RUNNING in this call, or the number of children. */
  branch = 0;
  /** The child that was last ticked in this activation. */
  lastTicked = -1;
  /** The engine has ticked the running children up to this one, which gave `earlyAnswer`. The parent has yet to ask. */
  early = -1;
  earlyAnswer: Code = IDLE;
  /** The verdict of the child that last failed in this activation, to pass on if the parent fails later. */
  failedVerdict = -1;
  failedReason: string | undefined = undefined;

  constructor(tree: TreeState, node: NodeRecord) {
    this.engine = tree;
    this.node = node;
    this.length = node.children.length;
  }

  tick(index = 0, options?: TickOptions): TickResult {
    const { engine: tree, node } = this;
    let status: Code;
    if (index <= this.early && this.status(index) === "RUNNING") status = this.takeEarly(index);
    else {
      this.checkAccess(index);
      if (options !== undefined || this.displaces !== undefined) this.setOptions(options);
      this.lastTicked = index;
      if ((tree.mode & PROBED) !== 0) tree.services.meter?.lap(node);
      try {
        status = tickNode(tree, node.children[index]);
      } catch (thrown) {
        // Recorded here, so that a control that catches it cannot go on as if nothing had happened.
        throw tree.catchThrow(thrown);
      }
      if ((tree.mode & STOPPING) !== 0) this.stopAfter(index);
      tree.current = node.index;
    }
    if (status === SKIPPED) {
      this.isUnsettled = true;
      return "SKIPPED";
    }
    this.heard = true;
    if (status === SUCCESS) return "SUCCESS";
    if (status === FAILURE) return this.noteFailure(index);
    tree.words[node.firstChildSlot + index] |= REACHED;
    this.includeRunning(index);
    this.branch = index;
    return "RUNNING";
  }

  status(index = 0): Status {
    if (index >>> 0 !== index || index >= this.length) this.child(index);
    return statusName(
      index === this.early ? RUNNING : this.engine.words[this.node.firstChildSlot + index] & STATUS_BITS,
    );
  }

  reset(index = 0, cause?: "timeout"): void {
    const { engine: tree, node } = this;
    this.checkAccess(index);
    if (index === this.early) this.early = -1;
    if (tree.words[node.firstChildSlot + index] === IDLE) return;
    resetNode(tree, node.children[index], haltCode(cause === undefined ? BY_RESULT : BY_TIMEOUT, node));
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

  includeRunning(index: number): void {
    if (index < this.firstRunning) this.firstRunning = index;
    if (index > this.lastRunning) this.lastRunning = index;
  }

  /** Ticks the running children, as a parent that waits would, up to the first that has a result. Says whether one had. */
  tickRunning(): boolean {
    const { engine: tree, node, lastRunning } = this;
    for (let index = this.firstRunning; index <= lastRunning; index++) {
      if ((tree.words[node.firstChildSlot + index] & STATUS_BITS) !== RUNNING) continue;
      const status = tickNode(tree, node.children[index]);
      if (status === RUNNING) continue;
      this.keepEarly(index, status);
      return true;
    }
    return false;
  }

  keepEarly(index: number, answer: Code): void {
    this.lastTicked = index;
    if ((this.engine.mode & STOPPING) !== 0) this.stopAfter(index);
    this.early = index;
    this.earlyAnswer = answer;
  }

  /** Halts each RUNNING child that this call did not tick. */
  haltOrphans(): void {
    const { engine: tree, node, firstRunning, lastRunning } = this;
    this.firstRunning = this.length;
    this.lastRunning = -1;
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

  private takeEarly(index: number): Code {
    if (index < this.early) return RUNNING;
    this.early = -1;
    return this.earlyAnswer;
  }

  private setOptions(options: TickOptions | undefined): void {
    this.displaces = options?.displaces;
    this.isUnsettled ||= this.displaces !== undefined;
  }

  /** A leaf that called `halt()` and then finished has done its work, which its parent may have to remember. */
  private stopAfter(index: number): void {
    const { engine: tree, node } = this;
    if (tree.services.fault !== undefined || node.children[index].children.length > 0) tree.stopIfAsked();
  }

  /** The last failure is the one to pass on, unless it would hide another child's reason behind none, as a recovery's may. */
  private noteFailure(index: number): "FAILURE" {
    const { engine: tree, failedVerdict } = this;
    if (hasReason(failedVerdict) && !hasReason(tree.verdict)) {
      const { children } = this.node;
      const earlier = verdictIndex(failedVerdict);
      if (earlier < children[index].index || earlier >= (children[index + 1]?.index ?? Infinity)) return "FAILURE";
    }
    this.failedVerdict = tree.verdict;
    if (this.failedReason !== tree.reason) this.failedReason = tree.reason;
    return "FAILURE";
  }

  private checkAccess(index: number): void {
    const { engine: tree } = this;
    const isInTick = tree.current === this.node.index && this.isOpen === true && (tree.mode & STOPPING) === 0;
    if (!isInTick || index >>> 0 !== index || index >= this.length) this.refuse(index);
  }

  private refuse(index: number): never {
    const { engine: tree, node } = this;
    tree.stopIfAsked();
    frameOf(tree, node).owner();
    this.child(index);
    throw new LogicError(node, "may tick or reset its children only within its own tick.");
  }
}
