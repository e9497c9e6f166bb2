import type { Context, Settlement, WorkContext } from "../define/context.ts";
import { messageOf } from "../model/text.ts";
import { BaseContext, NO_PORTS } from "./base-context.ts";
import { type Frame, frameOf } from "./frame.ts";
import type { NodeRecord } from "./node-record.ts";
import { type OutputOwner, Outputs } from "./port-views.ts";
import { trackWindDown } from "./stopping/wind-down.ts";
import { BUSY, OUTPUTS_PENDING, type TreeState } from "./tree-state.ts";

/** One run of a long-running action, from its start to its end. It is the context of the action's callbacks. */
export class Activation extends BaseContext implements WorkContext, OutputOwner {
  readonly engine: TreeState;
  readonly node: NodeRecord;
  /** The node that started it, whose callbacks it keeps when a swap gives it another. */
  readonly origin: NodeRecord;
  readonly inputs: Context["inputs"];
  state: unknown;
  ended = false;
  settlement: Settlement | undefined = undefined;
  /** The tree's time when the work ended with an answer. */
  settledAt: number | undefined = undefined;
  reason: BaseContext["reason"] = undefined;
  cleanups: BaseContext["cleanups"] = undefined;
  work: unknown = undefined;
  /** Once the signal has been asked for, its controller; until then, whether there has been a halt. */
  private aborter: AbortController | boolean = false;
  private lazyOutputs: Context["outputs"] | undefined = undefined;

  constructor(tree: TreeState, node: NodeRecord, frame: Frame | undefined, state: unknown) {
    super();
    this.engine = tree;
    this.node = this.origin = node;
    this.inputs = frame === undefined ? NO_PORTS : frame.inputs;
    this.state = state;
  }

  /** An activation that did its work elsewhere, and only has its end to deliver. */
  static settled(tree: TreeState, node: NodeRecord, settlement: Settlement, reason: string | undefined): Activation {
    return Object.assign(new Activation(tree, node, undefined, undefined), { ended: true, settlement, reason });
  }

  owner(): NodeRecord {
    return this.node;
  }

  get outputs(): Context["outputs"] {
    if (this.lazyOutputs === undefined) this.lazyOutputs = this.node.views === undefined ? NO_PORTS : new Outputs(this);
    return this.lazyOutputs;
  }

  get memory(): unknown {
    const { home, node } = this;
    return node.frameSlot < 0 || home === undefined ? undefined : frameOf(home, node).memory;
  }

  get hasSignal(): boolean {
    return typeof this.aborter === "object";
  }

  get signal(): AbortSignal {
    const wasHalted = this.aborter;
    if (typeof wasHalted === "object") return wasHalted.signal;
    const controller = new AbortController();
    this.aborter = controller;
    if (wasHalted) this.abortSignal(controller);
    return controller.signal;
  }

  /** Tells work that goes on between ticks of the halt. */
  abort(): void {
    if (typeof this.aborter === "object") this.abortSignal(this.aborter);
    else this.aborter = true;
  }

  windDown(leftover: unknown): void {
    trackWindDown(this.engine, this.node, leftover, true);
  }

  reportUntakenError(settlement: Settlement): void {
    if (!("error" in settlement)) return;
    const { error } = settlement;
    const message = `${this.path} threw before it was halted: ${messageOf(error)}`;
    this.engine.report({ kind: "node", node: this.node, error, message });
  }

  private abortSignal(controller: AbortController): void {
    const cause = this.haltCause;
    const error = new Error(`${this.name} was halted${cause ? `: ${cause.message}` : ""}`);
    controller.abort(Object.assign(error, { name: "AbortError" }));
  }

  settle(settlement: Settlement): void {
    if (this.ended || this.settlement !== undefined) return;
    this.settlement = settlement;
    if ("answer" in settlement) this.settledAt = this.engine.now();
    this.engine.tape?.settle(this, settlement);
    this.engine.wake();
  }

  /** Runs the cleanups. From then on nothing that this activation does reaches the tree. */
  end(): void {
    if (this.cleanups !== undefined) this.release(this.node);
    this.ended = true;
  }

  writeOutput(index: number, value: unknown): void {
    const { engine: tree } = this;
    const slot = this.node.portSlots[index];
    if (slot < 0 || this.ended === true) return;
    if ((tree.mode & (BUSY | OUTPUTS_PENDING)) === BUSY) tree.write(slot, value);
    else this.keepOutput(slot, value);
  }

  private keepOutput(slot: number, value: unknown): void {
    const { engine: tree } = this;
    const { services } = tree;
    if ((tree.mode & BUSY) !== 0) {
      services.pendingOutputs?.get(this)?.delete(slot);
      tree.write(slot, value);
      return;
    }
    services.pendingOutputs ??= new Map();
    const pending = services.pendingOutputs.get(this) ?? new Map<number, unknown>();
    services.pendingOutputs.set(this, pending.set(slot, value));
    tree.mode |= OUTPUTS_PENDING;
    tree.tickAgain();
  }

  readOutput(index: number): unknown {
    const { slot } = this.node.bindings[index];
    const pending = this.engine.lazyServices?.pendingOutputs?.get(this);
    if (pending?.has(slot)) return pending.get(slot);
    return slot < 0 ? undefined : this.home?.read(slot);
  }

  protected override askForTime(time: number): void {
    this.engine.lazyServices?.driver?.wakeAt(time, this);
  }

  protected override isLive(): boolean {
    return !this.ended;
  }

  protected override note(): void {}

  protected override addCleanup(cleanup: () => unknown): void {
    if (!this.ended) super.addCleanup(cleanup);
    // What is taken after the end, as when an await outlives a halt, is released at once.
    else trackWindDown(this.engine, this.node, (async () => cleanup())(), this.settlement === undefined);
  }
}

/** Gives each output that was written between ticks, by an activation that has not ended since. */
export function forEachPendingOutput(tree: TreeState, visit: (slot: number, value: unknown) => void): void {
  for (const [activation, pending] of tree.lazyServices?.pendingOutputs ?? []) {
    if (!activation.ended) for (const [slot, value] of pending) visit(slot, value);
  }
}

/** Lands those of all activations, or of `only` one. */
export function landPendingOutputs(tree: TreeState, only?: Activation): void {
  const { services, tape } = tree;
  tape?.land();
  for (const activation of only ? [only] : (services.pendingOutputs?.keys() ?? [])) {
    for (const [slot, value] of (only || !activation.ended ? services.pendingOutputs?.get(activation) : []) ?? []) {
      tape?.land(activation.node);
      tree.write(slot, value);
    }
    services.pendingOutputs?.delete(activation);
  }
  if (only !== undefined) return;
  services.pendingOutputs = undefined;
  tree.mode &= ~OUTPUTS_PENDING;
}
