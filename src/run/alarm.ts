import { Activation } from "../engine/activation.ts";
import type { TreeState } from "../engine/tree-state.ts";
import { treesIn } from "../snapshot/inner-trees.ts";

/** So that a deadline which rounding has put a hair ahead still moves a virtual clock on. */
const SHORTEST_WAIT_MS = 0.001;

/** One timer for the earliest time at which a tree's nodes want a tick. */
export class Alarm {
  private readonly tree: TreeState;
  private readonly ring: () => void;
  /** The earliest request of this tick by a node other than a long-running action. Those ask anew on each tick. */
  private passing = Infinity;
  private readonly standing: Map<Activation, { time: number; tick: number }>;
  private timer: { readonly time: number; readonly cancel: () => void } | undefined;

  /** It takes over what actions have asked of an `earlier` one. */
  constructor(tree: TreeState, ring: () => void, earlier?: Alarm) {
    this.tree = tree;
    this.ring = ring;
    this.standing = earlier?.standing ?? new Map();
  }

  /** Of an action's requests in one tick the earliest stands, and it replaces those of earlier ticks. */
  request(time: number, action: Activation | undefined): void {
    if (action === undefined) {
      this.passing = Math.min(this.passing, time);
      return;
    }
    const { ticks } = this.tree;
    const earlier = this.standing.get(action);
    if (earlier?.tick !== ticks || time < earlier.time) this.standing.set(action, { time, tick: ticks });
  }

  beforeTick(): void {
    this.passing = Infinity;
    if (this.standing.size === 0) return;
    const now = this.tree.now();
    for (const [action, { time }] of this.standing) if (time <= now) this.standing.delete(action);
  }

  /** Whether an action runs that has asked for no time, and whose end may wake nobody. */
  get needsPolling(): boolean {
    const isPolled = (frame: unknown): boolean => {
      if (!(frame instanceof Activation) || frame.ended || this.standing.has(frame)) return false;
      const { settles, settledAt, onInterrupted } = frame.node.behavior;
      return !settles && settledAt === undefined && onInterrupted !== "continue";
    };
    return [...treesIn(this.tree)].some(({ frames }) => frames.some(isPolled));
  }

  /** Brings the timer into line with the requests. */
  set(): void {
    if (this.passing < Infinity || this.standing.size > 0 || this.timer !== undefined) this.adjust();
  }

  private adjust(): void {
    let time = this.passing;
    for (const [action, request] of this.standing) {
      if (action.ended) this.standing.delete(action);
      else time = Math.min(time, request.time);
    }
    if (time === (this.timer?.time ?? Infinity)) return;
    this.cancel();
    if (!(time < Infinity)) return;
    const fire = (): void => {
      this.timer = undefined;
      this.ring();
    };
    const delayMs = Math.max(time - this.tree.now(), SHORTEST_WAIT_MS);
    this.timer = { time, cancel: this.tree.services.clock.schedule(fire, delayMs) };
  }

  cancel(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }
}
