import type { NodeRecord } from "../engine/node-record.ts";
import type { Key } from "./key.ts";

// What a node can do in a tick, as bits.
export const STARTED = 1;
export const RAN = 2;
export const SUCCEEDED = 4;
export const FAILED = 8;
export const HALTED = 16;
/** A free condition's own answer, whatever its scripts make of it. */
export const TRUE = 32;
export const FALSE = 64;
/** An action or a timer goes on waiting; it has begun a new wait. */
export const WAITED = 128;
export const BEGAN_WAIT = 256;

/** Remembers which of some events have happened to any of some nodes. */
export interface Watch {
  readonly events: number;
  /** It remembers beyond the tick. */
  readonly lasting?: boolean;
  /** Takes the place of remembering. */
  readonly onEvent?: (node: NodeRecord, events: number) => void;
  seen: number;
}

/** All that properties remember. It is part of the state, so it holds nothing that no property has asked for. */
export class Watches {
  private readonly remembering: Watch[] = [];
  private readonly byNode = new Map<number, Watch[]>();
  /** All the events that anyone waits for. */
  wanted = 0;

  add(nodes: Iterable<NodeRecord>, wish: Omit<Watch, "seen">): Watch {
    const watch = { ...wish, seen: 0 };
    if (watch.onEvent === undefined) this.remembering.push(watch);
    for (const { index } of nodes) this.byNode.set(index, [...(this.byNode.get(index) ?? []), watch]);
    this.wanted |= watch.events;
    return watch;
  }

  /** A number for a property to set, which belongs to the state. */
  register(lasting: boolean): Watch {
    return this.add([], { events: 0, lasting });
  }

  /** Whether a property waits for any of these events of a node. */
  wants({ index }: NodeRecord, events: number): boolean {
    return this.byNode.get(index)?.some((watch) => (watch.events & events) !== 0) === true;
  }

  note(node: NodeRecord, events: number): void {
    if ((events & this.wanted) === 0) return;
    for (const watch of this.byNode.get(node.index) ?? []) {
      if (watch.onEvent === undefined) watch.seen |= events & watch.events;
      else if ((events & watch.events) !== 0) watch.onEvent(node, events & watch.events);
    }
  }

  endTick(): void {
    for (const watch of this.remembering) if (!watch.lasting) watch.seen = 0;
  }

  write(key: Key): void {
    for (const { seen } of this.remembering) key.count(seen);
  }

  save(): number[] {
    return this.remembering.map(({ seen }) => seen);
  }

  restore(saved: readonly number[]): void {
    for (let index = 0; index < saved.length; index++) this.remembering[index].seen = saved[index];
  }
}
