import type { Blueprint } from "../compile/blueprint.ts";
import { type Clock, systemClock } from "../define/clock.ts";
import type { WorkContext } from "../define/context.ts";
import { type Definition, define } from "../define/definition.ts";
import type { Report } from "../define/report.ts";
import { isThenable } from "../model/thenable.ts";
import { previewText } from "../observe/preview.ts";
import { createTree, type Tree } from "../run/tree.ts";
import type { LifecycleOptions } from "./check-lifecycle.ts";
import { placeAlone } from "./test-node.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** A moment at which an action can be halted: just after a tick, or when the period after it has passed too. */
export interface Point {
  readonly ticks: number;
  readonly waited: boolean;
}

/** How a halt went. */
export interface Halt {
  /** How long the call took on the real clock. */
  readonly blockedMs: number;
  /** How long the work that it left behind took; Infinity if it outlasted the engine's patience. */
  readonly windDownMs: number;
  /** It is an async action whose function was still at work, and whether that had ever looked at its signal. */
  readonly wasAwaiting: boolean;
  readonly hadSignal: boolean;
}

type Options = LifecycleOptions<never, unknown>;

/** One action in a tree and a world of its own, to start and to halt. */
export class Life {
  /** What the engine has reported of the action. */
  readonly reports: Report[] = [];
  private readonly options: Options;
  private readonly periodMs: number;
  private readonly clock: Clock;
  private readonly env: unknown;
  private readonly tree: Tree;
  private readonly entries: Readonly<Record<string, unknown>>;
  private activation: WorkContext | undefined;

  constructor(definition: Definition, options: Options, periodMs: number) {
    const { id, kind, behavior } = definition;
    const onStart = (activation: WorkContext, env: unknown): unknown => {
      this.activation = activation;
      return behavior.onStart?.(activation, env);
    };
    const { blueprint, entries } = placeAlone(define(id, kind, { ...behavior, onStart }), options.inputs);
    const virtual = new VirtualClock();
    this.options = options;
    this.periodMs = periodMs;
    this.entries = entries;
    this.clock = options.realTime ? systemClock : virtual;
    this.env = options.env?.(virtual);
    const onReport = (report: Report): unknown => this.reports.push(report);
    this.tree = createTree(blueprint as Blueprint, { env: this.env, clock: this.clock, blackboard: entries, onReport });
  }

  /** What the user's probe sees, and how many timers are set. */
  look(): { readonly probe: string; readonly timers: number } {
    const timers = this.clock instanceof VirtualClock ? this.clock.pending : 0;
    return { probe: previewText(this.options.probe?.(this.env)), timers };
  }

  private wait(ms: number): Promise<void> {
    const { clock } = this;
    return clock instanceof VirtualClock ? clock.advance(ms) : new Promise((resolve) => clock.schedule(resolve, ms));
  }

  /** Starts the action, and ticks it up to a point or to its result. Gives what could be seen after each tick. */
  async live({ ticks, waited }: Point): Promise<string[]> {
    const { tree } = this;
    const seen: string[] = [];
    for (;;) {
      const status = tree.tick();
      const reason = tree.lastFailure?.reason;
      const written = tree.blackboard.entries().filter(([key, value]) => value !== this.entries[key]);
      const parts = [status, reason, ...written.map(([key, value]) => `${key} = ${previewText(value)}`)];
      if (this.options.probe !== undefined) parts.push(`probe ${this.look().probe}`);
      seen.push(parts.filter((part) => part !== undefined).join(", "));
      if (status !== "RUNNING" || (seen.length === ticks && !waited)) return seen;
      await this.wait(this.periodMs);
      if (seen.length === ticks) return seen;
    }
  }

  /** Halts it twice, and waits for all that it leaves behind. */
  async halt(): Promise<Halt> {
    const { tree, clock, activation } = this;
    const wasAwaiting = activation?.ended === false && !activation.settlement && isThenable(activation.work);
    const hadSignal = activation?.hasSignal === true;
    const calledAt = performance.now();
    tree.halt();
    const blockedMs = performance.now() - calledAt;
    tree.halt();

    const haltedAt = clock.now();
    let isSettled = false;
    void tree.settled().then(() => {
      isSettled = true;
    });
    await this.wait(0);
    while (!isSettled) await this.wait(this.periodMs);
    const isOverdue = this.reports.some(({ kind }) => kind === "wind-down-overdue");
    return { blockedMs, windDownMs: isOverdue ? Infinity : clock.now() - haltedAt, wasAwaiting, hadSignal };
  }

  /** Puts back all that may rightly differ at the next start: the world, the entries and the node's memory. */
  rewind(): void {
    const { blackboard } = this.tree;
    this.tree.reset();
    for (const key of Object.keys(this.tree.blueprint.root.definition.ports)) blackboard.set(key, this.entries[key]);
    this.options.reset?.(this.env);
  }
}
