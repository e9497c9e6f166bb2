import type { ParentContext } from "../define/context.ts";
import { type Code, RUNNING, type Status, statusName } from "../model/status.ts";
import { frameOf } from "./frame.ts";
import { tickAside, tickTree } from "./lifecycle.ts";
import type { NodeRecord } from "./node-record.ts";
import type { PolicyFrame } from "./policy.ts";
import { resetNode } from "./stopping/halt.ts";
import { BY_CALLER, BY_RESULT, haltCode } from "./stopping/halt-cause.ts";
import { tickNode } from "./tick.ts";
import { STOPPING, type TreeState } from "./tree-state.ts";
import { REACHED, statusOf } from "./word.ts";

/** When the laws reset a child: its parent runs on without ticking it, has a result, or is halted. */
export type Occasion = "orphan" | "result" | "halt";

/** Whether a child that the laws would reset stays as it is: RUNNING, or with its result. */
export type Spare = (child: NodeRecord, occasion: Occasion) => boolean;

/**
 * Lifts laws 3 and 8 for one tree, so that `verify` can follow an engine that lacks them. The tree must have a
 * blueprint of its own. The tick knows nothing of this, and pays nothing for it.
 */
export class LooseProbe {
  /** The parents whose children may outlast them. */
  readonly parents: NodeRecord[] = [];
  private readonly engine: TreeState;

  constructor({ engine }: { readonly engine: TreeState }) {
    this.engine = engine;
  }

  /** From now on `spare` is asked before the laws reset a child of `node`, which has a `tick` of its own. */
  loosen(node: NodeRecord, spare: Spare): void {
    const { engine } = this;
    const frame = frameOf(engine, node) as PolicyFrame;
    const { children } = node;
    const haltOrphans = frame.children.haltOrphans.bind(frame.children);
    const { finish } = frame as unknown as { finish(status: Code): number };
    const { halt } = frame;

    /** Resets the children that are not spared, and then ends the node as if it had none. */
    function end<T>(occasion: Occasion, code: number, rest: () => T): T {
      for (const child of children) {
        if (engine.words[child.slot] !== 0 && spare(child, occasion)) engine.words[child.slot] &= ~REACHED;
        else resetNode(engine, child, code);
      }
      node.children = [];
      try {
        return rest();
      } finally {
        node.children = children;
      }
    }

    this.parents.push(node);
    Object.assign(frame, {
      finish: (status: Code) => end("result", haltCode(BY_RESULT, node), () => finish.call(frame, status)),
      halt: (code: number) => end("halt", code, () => halt.call(frame, code)),
    });
    frame.children.haltOrphans = () => {
      for (const child of children) {
        if (statusOf(engine, child) !== RUNNING) continue;
        frame.children.includeRunning(child.branch);
        if ((engine.words[child.slot] & REACHED) === 0 && spare(child, "orphan")) engine.words[child.slot] |= REACHED;
      }
      haltOrphans();
    };
  }

  /** Ticks the tree, after `first`. An error leaves every node as it is. */
  tick(first: () => void): Status {
    const { engine } = this;
    let error: Error | undefined;
    const status = tickTree(engine, undefined, () => {
      try {
        first();
        return tickNode(engine, engine.root);
      } catch (thrown) {
        const unwind = engine.catchThrow(thrown);
        error = engine.services.fault?.error;
        if (error === undefined) throw unwind;
        engine.services.fault = undefined;
        engine.mode &= ~STOPPING;
        return RUNNING;
      }
    });
    if (error !== undefined) throw error;
    return statusName(status);
  }

  /** Lets a parent with a `tick` of its own look at its timer and reset its children, outside that tick. */
  actAs<T>(node: NodeRecord, act: (context: ParentContext) => T): T {
    const frame = frameOf(this.engine, node) as PolicyFrame;
    this.engine.current = node.index;
    frame.children.isOpen = true;
    const answer = act(frame);
    frame.children.isOpen = false;
    return answer;
  }

  /** Halts the nodes that were left running, which a halt of the tree does not reach. */
  haltLeft(): void {
    const { engine, parents } = this;
    const code = haltCode(BY_CALLER, engine.root);
    const isLeft = (child: NodeRecord): boolean => statusOf(engine, child) === RUNNING;
    if (!parents.some(({ children }) => children.some(isLeft))) return;
    tickAside(engine, () => {
      resetNode(engine, engine.root, code);
      for (const { children } of parents) for (const child of children) resetNode(engine, child, code);
    });
  }
}
