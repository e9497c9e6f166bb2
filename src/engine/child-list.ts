import type { Children, TickOptions } from "../define/context.ts";
import { LogicError } from "../define/errors.ts";
import {
  type Code,
  codeOf,
  FAILURE,
  IDLE,
  REACHED,
  RUNNING,
  SKIPPED,
  STATUS_BITS,
  type Status,
  statusName,
  type TickResult,
} from "../model/status.ts";
import { runAction } from "./action.ts";
import { resetChildren } from "./halt.ts";
import { BY_RESULT, BY_TIMEOUT, haltCode } from "./halt-cause.ts";
import { GENERAL, type NodeRecord, PLAIN_ACTION, PLAIN_SERIES } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { callInstant } from "./series.ts";
import { tickNode } from "./tick.ts";
import { EVENTFUL, STOPPING, type TreeState } from "./tree-state.ts";
import { readVerdict } from "./verdict.ts";
import { markFinished } from "./word.ts";

/** How a control or a decorator reaches its children. It tells the frame all that the laws need to know. */
export class ChildList implements Children {
  private readonly frame: PolicyFrame;
  private readonly tree: TreeState;
  private readonly node: NodeRecord;
  readonly length: number;

  constructor(frame: PolicyFrame) {
    this.frame = frame;
    this.tree = frame.tree;
    this.node = frame.node;
    this.length = frame.node.children.length;
  }

  tick(index = 0, options?: TickOptions): TickResult {
    const { frame, tree, node } = this;
    this.checkAccess(index);
    const child = node.children[index];
    if (options !== undefined || frame.displaces !== undefined) frame.displaces = options?.displaces;
    frame.lastTicked = index;
    let status: Code;
    try {
      status = tickChild(tree, node, child);
    } catch (thrown) {
      // Recorded here, so that a control that catches it cannot go on as if nothing had happened.
      const unwind = tree.catchThrow(thrown);
      // A leaf that called `halt()` and then finished has done its work, which its parent may have to remember.
      const verdict = tree.services.fault === undefined && child.children.length === 0 ? readVerdict(tree) : undefined;
      if (verdict?.node !== child || verdict.status === "RUNNING") throw unwind;
      status = codeOf(verdict.status);
    }
    tree.current = node.index;
    if (status === SKIPPED) return "SKIPPED";
    frame.heard = true;
    if (status === RUNNING) {
      tree.words[child.slot] |= REACHED;
      frame.includeRunning(index);
      frame.branch = index;
      return "RUNNING";
    }
    if (status !== FAILURE) return "SUCCESS";
    frame.noteFailure(index);
    return "FAILURE";
  }

  status(index = 0): Status {
    if (index >>> 0 !== index || index >= this.length) this.frame.child(index);
    return statusName(this.tree.words[this.node.firstChildSlot + index] & STATUS_BITS);
  }

  reset(index = 0, cause?: "timeout"): void {
    const { tree, node } = this;
    this.checkAccess(index);
    if (tree.words[node.firstChildSlot + index] === IDLE) return;
    resetChildren(tree, node, index, index + 1, haltCode(cause === undefined ? BY_RESULT : BY_TIMEOUT, node));
    tree.current = node.index;
    tree.stopIfAsked();
  }

  private checkAccess(index: number): void {
    const { tree } = this;
    const isInTick = tree.current === this.node.index && this.frame.deciding === true && (tree.mode & STOPPING) === 0;
    if (!isInTick || index >>> 0 !== index || index >= this.length) this.refuse(index);
  }

  private refuse(index: number): never {
    this.tree.stopIfAsked();
    this.frame.owner();
    this.frame.child(index);
    throw new LogicError(this.node, "may tick or reset its children only within its own tick.");
  }
}

const tickChild = (tree: TreeState, parent: NodeRecord, child: NodeRecord): Code => {
  if ((tree.mode & EVENTFUL) !== 0) tree.lazyServices?.meter?.lap(parent);
  else if (child.route !== GENERAL) {
    const { route } = child;
    const status =
      route < PLAIN_SERIES
        ? callInstant(tree, child)
        : route === PLAIN_ACTION
          ? runAction(tree, child)
          : child.run(tree, child);
    if (status !== RUNNING) markFinished(tree, child, status);
    return status;
  }
  return tickNode(tree, child);
};
