import { NodeError } from "../define/errors.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { type NodeProgress, Rewinder } from "../engine/probe.ts";
import { copyData } from "../model/plain-data.ts";
import { watchesUpdates } from "./entries/entry-uses.ts";
import type { SavedEntries } from "./entries/open-blackboard.ts";
import { slotsOf } from "./free-nodes.ts";
import type { Key } from "./key.ts";
import { isSeries, NodeKeys } from "./node-keys.ts";
import type { Simulation } from "./simulation.ts";
import type { SavedClocks } from "./time/clocks.ts";

const BYTES_A_SAVED_NODE = 150;

/** A tree between two ticks. */
export interface SavedState {
  readonly ticks: number;
  readonly nodes: NodeProgress[];
  /** The state and the memory of each of `nodes`, in turn. The tree only gets copies. */
  readonly data: readonly unknown[];
  readonly entries: SavedEntries;
  readonly watches: readonly number[];
  readonly clocks: SavedClocks;
}

export function bytesOf({ nodes, entries, clocks }: SavedState): number {
  return (nodes.length + clocks.list.length * 2) * BYTES_A_SAVED_NODE + entries.length * 8;
}

/** Tells the states of a simulation apart, saves them, and puts them back. */
export class States {
  private readonly simulation: Simulation;
  private readonly nodeKeys: NodeKeys;
  private readonly rewinder: Rewinder;

  constructor(simulation: Simulation) {
    const { blueprint, free, tree, calls, displacing } = simulation;
    const watchedSlots = blueprint.records.map((node) =>
      watchesUpdates(node) && !free[node.index] ? slotsOf(node, node.bindings[0])[0] : undefined,
    );
    this.simulation = simulation;
    this.nodeKeys = new NodeKeys(tree, calls, displacing, watchedSlots);
    this.rewinder = new Rewinder(tree);
    // Gives each node its memory now, so that a state does not depend on which nodes earlier runs have reached.
    this.rewinder.restore(
      0,
      blueprint.records.map(({ uid }) => ({ uid })),
    );
  }

  /** Two moments with one key have the same futures. Within a tick, `position` is the node that is about to be ticked. */
  key(position?: NodeRecord): Key {
    const { stateKey, calls, conditions, watches, model, blackboard, timers } = this.simulation;
    const key = stateKey.clear();
    key.count(position?.uid ?? 0);
    const horizon = position === undefined ? -1 : calls.horizon(position);
    if (position !== undefined) conditions.write(key, horizon);
    watches.write(key);
    this.nodeKeys.write(key, position !== undefined);
    for (const node of model?.looseParents ?? []) this.nodeKeys.writeLeft(key, node);
    blackboard.write(key, horizon);
    timers.write(key);
    return key;
  }

  save(): SavedState {
    const { tree, doubts, blackboard, watches, timers } = this.simulation;
    const { records } = tree.blueprint;
    const nodes = this.rewinder
      .save()
      .filter(
        ({ uid, status, memory, stamp }) =>
          status === "RUNNING" || memory !== undefined || stamp !== undefined || !isSeries(records[uid - 1].parent),
      );
    const data: unknown[] = [];
    for (const { uid, state, memory } of nodes) {
      const refuse = (): unknown =>
        doubts.add(
          `${records[uid - 1].path} keeps more than plain data in its state or memory. Make it free (--free).`,
        );
      data.push(copyData(state, refuse), copyData(memory, refuse));
    }
    const { ticks } = tree;
    return { ticks, nodes, data, entries: blackboard.save(), watches: watches.save(), clocks: timers.clocks.save() };
  }

  restore(saved: SavedState): void {
    const { model, probe, blackboard, watches, timers } = this.simulation;
    const { ticks, nodes, data } = saved;
    try {
      model?.haltLeft();
      probe.haltAll();
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
    }
    blackboard.restore(saved.entries);
    watches.restore(saved.watches);
    timers.clocks.restore(saved.clocks);
    for (let index = 0; index < nodes.length; index++) {
      if (data[2 * index] !== undefined) nodes[index].state = copyData(data[2 * index]);
      if (data[2 * index + 1] !== undefined) nodes[index].memory = copyData(data[2 * index + 1]);
    }
    this.rewinder.restore(ticks, nodes);
  }
}
