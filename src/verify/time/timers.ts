import type { Timer } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Probe } from "../../engine/probe.ts";
import { IDLE, RUNNING } from "../../model/status.ts";
import type { World } from "../choices.ts";
import type { Key } from "../key.ts";
import { type Clock, Clocks, microseconds } from "./clocks.ts";

/** The period of `run()`, and of BehaviorTree.CPP's `tickWhileRunning`. */
export const USUAL_PERIOD_MS = 10;

// Clocks that are no node's: the time since the last tick, and since a response became due.
const SINCE_TICK = -1;
const STOPWATCH = -2;

/** One tick may start and end many timers. Each clock slows every step, so from this many on, those that are over go. */
const MANY_CLOCKS = 8;

const EITHER = ["not due", "due"];
const NO_OR_YES = [false, true];

/**
 * The nodes' timers in one run. Any time may pass between ticks and in a free node's call, but it is the same time for
 * all of them. A timer has a clock from its start until it is over; one that has none is due.
 */
export class Timers {
  readonly clocks = new Clocks();
  /** The timers that were asked: those whose lengths are compared, and the others. */
  readonly compared = new Set<NodeRecord>();
  readonly loose = new Set<NodeRecord>();
  private readonly probe: Probe;
  private readonly world: World;
  /** By node: its timer, if the length is known. */
  private readonly timers: readonly (Timer | undefined)[];
  private readonly nodes: readonly NodeRecord[];
  private readonly periodMs: number | undefined;
  /** The nodes whose timers were found due in this tick. The last may be a Timeout that is looking for a result. */
  private readonly due: number[] = [];
  private lastDue = 0;

  constructor(
    probe: Probe,
    world: World,
    nodes: readonly NodeRecord[],
    isKnown: (node: NodeRecord) => boolean,
    periodMs: number | undefined,
  ) {
    this.probe = probe;
    this.world = world;
    this.nodes = nodes;
    this.timers = nodes.map((node) => (node.behavior.timer && isKnown(node) ? node.behavior.timer : undefined));
    this.periodMs = periodMs;
    if (periodMs !== undefined) this.startClock(SINCE_TICK, periodMs);
  }

  private startClock(id: number, ms: number, leastMs = ms): void {
    this.clocks.start({ id, length: microseconds(ms), least: microseconds(leastMs) });
  }

  /** A node has read the time, which it only does to set its timer. */
  start({ index }: NodeRecord, context: never): void {
    const timer = this.timers[index];
    if (timer === undefined) return;
    const ms = timer.ms(context);
    if (this.clocks.all.length >= MANY_CLOCKS) this.clocks.keep(({ id }) => this.isKept(id) || this.due.includes(id));
    this.startClock(index, ms, timer.leastMs?.(context));
    if (this.due.includes(index)) this.due.splice(this.due.indexOf(index), 1);
    if (!(ms > 0)) this.due.push(index);
  }

  /** A clock at the very length of its timer may give either answer, since two nodes never start at the very same time. */
  isDue(node: NodeRecord): boolean {
    const { clocks, world } = this;
    const id = node.index;
    const question = { about: "timer", node } as const;
    this.lastDue = id;
    (this.timers[id] === undefined ? this.loose : this.compared).add(node);
    if (this.timers[id] === undefined) return world.choose(question, EITHER) === "due";
    const clock = clocks.find(id);
    if (clock === undefined || this.due.includes(id)) return world.choose(question, ["due"]) === "due";
    const possible = [clocks.allows(id, undefined, clock.length), clocks.allows(undefined, id, -clock.least)];
    const isDue =
      world.choose(
        question,
        EITHER.filter((_, index) => possible[index]),
      ) === "due";
    if (isDue) this.expire(clock);
    else clocks.limit(id, undefined, clock.length);
    return isDue;
  }

  private expire({ id, least }: Clock): void {
    this.clocks.limit(undefined, id, -least);
    this.due.push(id);
  }

  /** Whether the timer of an action ran out before that of the Timeout which has just been found due. */
  endedInTime(node: NodeRecord): boolean {
    const { clocks, world, lastDue } = this;
    const question = { about: "settled", node } as const;
    const [own, outer] = [clocks.find(node.index), clocks.find(lastDue)];
    if (own === undefined || outer === undefined) return world.choose(question, NO_OR_YES);
    const spare = outer.length - own.length;
    const possible = [clocks.allows(own.id, outer.id, -spare), clocks.allows(outer.id, own.id, spare - 1)];
    const hasEnded = world.choose(
      question,
      NO_OR_YES.filter((_, index) => possible[index]),
    );
    if (hasEnded) clocks.limit(outer.id, own.id, spare - 1);
    else clocks.limit(own.id, outer.id, -spare);
    if (hasEnded) this.expire(own);
    return hasEnded;
  }

  /** Whether a timer has been found due in this tick while another clock runs, so that it matters what came first. */
  get isLateForSeveral(): boolean {
    return this.due.length > 0 && this.clocks.all.length > 1;
  }

  /** The nodes whose timers have a clock, and have yet to be due. */
  get pending(): number[] {
    return this.clocks.all.filter((clock) => clock.id >= 0 && this.isLive(clock)).map(({ id }) => id);
  }

  /** Tries both: that a pending timer runs out in this tick although nobody asks it, and that it does not. */
  mayRunOut(id: number): boolean {
    const clock = this.clocks.find(id) as Clock;
    const options = this.clocks.allows(undefined, id, -clock.least) ? NO_OR_YES : [false];
    const runsOut = this.world.choose({ about: "lapse", node: this.nodes[id] }, options);
    if (runsOut) this.expire(clock);
    return runsOut;
  }

  /** Begins to measure the time until a response. Meanwhile ticks must come at some pace, or none would be in time. */
  startStopwatch(limitMs: number): void {
    this.startClock(STOPWATCH, limitMs);
    if (this.periodMs === undefined) this.startClock(SINCE_TICK, USUAL_PERIOD_MS);
  }

  stopStopwatch(): void {
    this.clocks.keep(({ id }) => id >= 0 || (id === SINCE_TICK && this.periodMs !== undefined));
  }

  /** Whether the stopwatch may be past its limit. From then on it is. */
  mayBeLate(): boolean {
    const { length } = this.clocks.find(STOPWATCH) as Clock;
    const isLate = this.clocks.allows(undefined, STOPWATCH, -length - 1);
    if (isLate) this.clocks.limit(undefined, STOPWATCH, -length - 1);
    return isLate;
  }

  elapse(): void {
    const { clocks } = this;
    if (clocks.all.length === 0) return;
    clocks.elapse();
    const pace = clocks.find(SINCE_TICK);
    if (pace !== undefined) clocks.limit(SINCE_TICK, undefined, pace.length);
  }

  /** Whether the node of a clock still has its timer. */
  private isKept(id: number): boolean {
    if (id < 0) return true;
    const status = this.probe.statusOf(this.nodes[id]);
    const { lasts } = this.timers[id] as Timer;
    return status === RUNNING || lasts === "always" || (lasts === "until-reset" && status !== IDLE);
  }

  private readonly isLive = ({ id, length }: Clock): boolean =>
    id < 0 || (this.isKept(id) && !this.due.includes(id) && this.clocks.allows(id, undefined, length));

  beginTick(): void {
    const { clocks } = this;
    this.due.length = 0;
    clocks.schedule?.beginTick(clocks.all.filter(({ id }) => id >= 0));
  }

  /** Lets the time until the next tick pass. */
  endTick(): void {
    const { clocks } = this;
    clocks.schedule?.endTick();
    if (clocks.all.length === 0) return;
    clocks.keep(this.isLive);
    const pace = clocks.find(SINCE_TICK);
    if (pace !== undefined) clocks.start(pace);
    this.elapse();
    clocks.widen();
  }

  write(key: Key): void {
    if (this.clocks.all.length === 0) key.count(0);
    else this.clocks.write(key, this.isLive);
  }
}
