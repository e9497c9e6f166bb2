import type { ActionContext, Context } from "../define/context.ts";
import { messageOf } from "../define/errors.ts";
import { BaseContext, NO_PORTS } from "./base-context.ts";
import { frameOf } from "./frame.ts";
import type { NodeRecord } from "./node-record.ts";
import type { OutputOwner } from "./port-views.ts";
import { BUSY, OUTPUTS_PENDING, type TreeState } from "./tree-state.ts";
import { trackWindDown } from "./wind-down.ts";

/** How an action's work ended between ticks. The next tick that reaches the action takes it. */
export type Settlement = { readonly answer: unknown } | { readonly error: unknown };

/** The rarer parts of an activation, apart so that a start allocates little. */
interface Extras {
  outputs?: Context["outputs"];
  controller?: AbortController;
  /** What the action's kind keeps: its promise, its generator, its tree. */
  work?: unknown;
}

/** One run of a long-running action, from its start to its end. It is the context of the action's callbacks. */
export class Activation extends BaseContext implements ActionContext, OutputOwner {
  readonly node: NodeRecord;
  state: unknown;
  ended = false;
  private halted = false;
  settlement: Settlement | undefined = undefined;
  private lazyExtras: Extras | undefined = undefined;

  constructor(tree: TreeState, node: NodeRecord, state: unknown) {
    super(tree);
    this.node = node;
    this.state = state;
  }

  /** An activation that did its work elsewhere, and only has its end to deliver. */
  static settled(tree: TreeState, node: NodeRecord, settlement: Settlement, reason: string | undefined): Activation {
    return Object.assign(new Activation(tree, node, undefined), { ended: true, settlement, reason });
  }

  owner(): NodeRecord {
    return this.node;
  }

  get extras(): Extras {
    this.lazyExtras ??= { outputs: undefined, controller: undefined, work: undefined };
    return this.lazyExtras;
  }

  get inputs(): Context["inputs"] {
    return this.node.frameSlot < 0 ? NO_PORTS : frameOf(this.tree, this.node).inputs;
  }

  get outputs(): Context["outputs"] {
    this.extras.outputs ??= this.node.views?.outputs(this) ?? NO_PORTS;
    return this.extras.outputs;
  }

  get memory(): unknown {
    return this.node.frameSlot < 0 ? undefined : frameOf(this.tree, this.node).memory;
  }

  get signal(): AbortSignal {
    const { extras } = this;
    if (extras.controller === undefined) {
      extras.controller = new AbortController();
      if (this.halted) this.abortSignal();
    }
    return extras.controller.signal;
  }

  /** Tells work that goes on between ticks of the halt. */
  abort(): void {
    this.halted = true;
    if (this.lazyExtras !== undefined) this.abortSignal();
  }

  reportUntakenError(settlement: Settlement): void {
    if (!("error" in settlement)) return;
    const { error } = settlement;
    const message = `${this.path} threw before it was halted: ${messageOf(error)}`;
    this.tree.report({ kind: "node", node: this.node, error, message });
  }

  private abortSignal(): void {
    const { controller } = this.extras;
    const cause = controller && this.haltCause;
    controller?.abort(new DOMException(`${this.name} was halted${cause ? `: ${cause.message}` : ""}`, "AbortError"));
  }

  /** Keeps the end of the work for the next tick, unless this activation is over. */
  settle(settlement: Settlement): void {
    if (this.ended) return;
    this.settlement ??= settlement;
    this.tree.wake();
  }

  /** Runs the cleanups. From then on nothing that this activation does reaches the tree. */
  end(): void {
    if (this.cleanups !== undefined) this.release(this.node);
    this.ended = true;
  }

  writeOutput(index: number, value: unknown): void {
    const { tree } = this;
    const slot = this.node.bindings[index].slot;
    if (slot < 0 || this.ended) return;
    if ((tree.mode & BUSY) !== 0) {
      if ((tree.mode & OUTPUTS_PENDING) !== 0) tree.services.pendingOutputs?.get(this)?.delete(slot);
      tree.write(slot, value);
      return;
    }
    const { services } = tree;
    services.pendingOutputs ??= new Map();
    const pending = services.pendingOutputs.get(this) ?? new Map<number, unknown>();
    services.pendingOutputs.set(this, pending.set(slot, value));
    tree.mode |= OUTPUTS_PENDING;
    services.driver?.tickAgain();
  }

  readOutput(index: number): unknown {
    const { slot } = this.node.bindings[index];
    const pending = this.tree.lazyServices?.pendingOutputs?.get(this);
    if (pending?.has(slot)) return pending.get(slot);
    return slot < 0 ? undefined : this.tree.read(slot);
  }

  override get wakeAt(): Context["wakeAt"] {
    return (time) => {
      if (!this.ended) this.tree.lazyServices?.driver?.wakeAt(time, this);
    };
  }

  protected override isLive(): boolean {
    return !this.ended;
  }

  protected override note(): void {}

  protected override addCleanup(cleanup: () => unknown): void {
    if (!this.ended) super.addCleanup(cleanup);
    // What is taken after the end, as when an await outlives a halt, is released at once.
    else trackWindDown(this.tree, this.node, (async () => cleanup())());
  }
}

/** Gives each output that was written between ticks, by an activation that has not ended since. */
export function forEachPendingOutput(tree: TreeState, visit: (slot: number, value: unknown) => void): void {
  for (const [activation, pending] of tree.lazyServices?.pendingOutputs ?? []) {
    if (!activation.ended) for (const [slot, value] of pending) visit(slot, value);
  }
}

export function landPendingOutputs(tree: TreeState): void {
  forEachPendingOutput(tree, (slot, value) => tree.write(slot, value));
  tree.services.pendingOutputs = undefined;
  tree.mode &= ~OUTPUTS_PENDING;
}
