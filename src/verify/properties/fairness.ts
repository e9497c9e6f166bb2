import type { NodeRecord } from "../../engine/node-record.ts";
import type { Lessons } from "../lessons.ts";
import type { Simulation } from "../simulation.ts";
import { BEGAN_WAIT, WAITED, type Watch } from "../watches.ts";
import { isRunning } from "./facts.ts";

/**
 * Tells the endless runs that count from those in which an action never ends or a timer is never due. It follows one
 * waiting node at a time, in the tree's order, until that wait is over. A run counts if it gets through them all again
 * and again.
 */
export class Fairness {
  /** The uid of the node that is followed, or 0 after the last. */
  private readonly followed: Watch;
  /** What that node has done in this tick. */
  private readonly news: Watch;
  private readonly waiters: readonly NodeRecord[];
  private readonly simulation: Simulation;

  constructor(simulation: Simulation, lessons: Lessons) {
    const { watches, free, blueprint } = simulation;
    this.simulation = simulation;
    this.followed = watches.register(true);
    this.news = watches.register(false);
    this.waiters = blueprint.records.filter(
      ({ index, children, definition }) => (free[index] && children.length === 0) || lessons.timing.has(definition),
    );
    const onEvent = (node: NodeRecord, events: number): void => {
      const { definition } = blueprint.records[node.index];
      if ((events & WAITED) !== 0 && simulation.timers.loose.has(node)) lessons.timing.add(definition);
      if (node.uid === this.followed.seen) this.news.seen |= events;
    };
    watches.add(blueprint.records, { events: WAITED | BEGAN_WAIT, onEvent });
  }

  /** Whether every wait has been seen to end since this was last so. */
  get hasGoneRound(): boolean {
    return this.followed.seen === 0;
  }

  reset(): void {
    this.followed.seen = 0;
  }

  endTick(): void {
    const { followed, news, simulation } = this;
    const { timers } = simulation;
    const index = followed.seen - 1;
    const isTimed = timers.pending.includes(index);
    const goesOn = (news.seen & BEGAN_WAIT) === 0 && (isTimed ? !timers.mayRunOut(index) : (news.seen & WAITED) !== 0);
    if (goesOn) return;
    // A timer may be kept in memory, while its node is idle.
    const mayWait = (node: NodeRecord): boolean =>
      isRunning(node, simulation) || (!simulation.free[node.index] && node.behavior.memory !== undefined);
    const waiter = this.waiters.find((node) => node.index > index && mayWait(node));
    const next = Math.min(waiter?.index ?? Infinity, ...timers.pending.filter((other) => other > index));
    followed.seen = next === Infinity ? 0 : next + 1;
  }
}
