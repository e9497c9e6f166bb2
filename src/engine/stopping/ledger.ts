import type { NodeRecord } from "../node-record.ts";

/** The nodes from the root down to one node, through each action whose work is another tree. */
export type Route = readonly NodeRecord[];

type Test<Item> = (item: Item) => boolean;

/** Items, kept in the shape of the tree, so that finding one costs the same however many are in other branches. */
export class Ledger<Item> {
  private readonly own = new Set<Item>();
  private readonly below = new Map<NodeRecord, Ledger<Item>>();
  /** Those of `below` that are roots of other trees. Below a Parallel, they are in none of its branches. */
  private guests: Set<Ledger<Item>> | undefined;

  get isEmpty(): boolean {
    return this.own.size + this.below.size === 0;
  }

  add(route: Route, item: Item, depth = 0): void {
    if (depth === route.length) return void this.own.add(item);
    const next = this.below.get(route[depth]) ?? new Ledger();
    this.below.set(route[depth], next);
    if (route[depth].parent === undefined) this.guests = (this.guests ?? new Set()).add(next);
    next.add(route, item, depth + 1);
  }

  delete(route: Route, item: Item, depth = 0): void {
    const next = this.below.get(route[depth]);
    if (next === undefined) return void this.own.delete(item);
    next.delete(route, item, depth + 1);
    if (!next.isEmpty) return;
    this.below.delete(route[depth]);
    this.guests?.delete(next);
  }

  /** An item of the node at the end of `route`, or of one below it. */
  within(route: Route, test: Test<Item>): Item | undefined {
    return route.reduce((level: Ledger<Item> | undefined, node) => level?.below.get(node), this)?.find(test);
  }

  /** An item of any node that is not in another branch of a Parallel above the end of `route`. */
  inTheWay(route: Route, test: Test<Item>, depth = 0): Item | undefined {
    const next = this.below.get(route[depth]);
    const isConcurrent = depth > 0 && route[depth - 1].behavior.concurrent === true;
    return this.find(test, isConcurrent, next) ?? next?.inTheWay(route, test, depth + 1);
  }

  private find(test: Test<Item>, onlyOwn = false, except?: Ledger<Item>): Item | undefined {
    for (const item of this.own) if (test(item)) return item;
    for (const level of onlyOwn ? (this.guests ?? []) : this.below.values()) {
      const item = level === except ? undefined : level.find(test);
      if (item !== undefined) return item;
    }
    return undefined;
  }
}
