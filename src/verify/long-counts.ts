import { literalsOf, type NodeRecord } from "../engine/node-record.ts";
import type { World } from "./choices.ts";

/** From this limit on, a state for each round would not fit in a search. Such limits are written to mean "for ever". */
const LONG = 100_000;
const PLACES = ["goes on", "nears its limit"];

/** A count that is far from both ends acts alike at every value, so one value stands for them all. */
export interface LongCount {
  /** Its name in the node's state. */
  readonly field: string;
  readonly limit: number;
}

export function longCountOf(node: NodeRecord): LongCount | undefined {
  const { counts } = node.behavior;
  // Unlike `counts`, `rounds` is promised all its inputs.
  const rounds = node.hasFixedInputs && node.required.length === 0 ? node.behavior.rounds : undefined;
  if (counts === undefined && rounds === undefined) return undefined;
  const literals = literalsOf(node) as never;
  const { field, limit = 0 } = counts?.(literals) ?? { field: "rounds", limit: rounds?.(literals) };
  return limit >= LONG ? { field, limit } : undefined;
}

/** Before a node may count another round: a count of 2 goes back to 1, or on to the last round. */
export function foldCount(node: NodeRecord, { field, limit }: LongCount, state: unknown, world: World): void {
  const counts = state as Record<string, number>;
  if (counts[field] === 2) counts[field] = world.choose({ about: "count", node }, PLACES) === PLACES[0] ? 1 : limit - 1;
}
