import type { Blueprint } from "../compile/blueprint.ts";
import { matches, type Selector } from "../define/tree-node.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { didYouMean } from "../model/suggest.ts";

/** The nodes that a selector picks. Throws if there are none, since a misspelt name would otherwise test nothing. */
export function select({ records }: Blueprint<never>, selector: Selector): NodeRecord[] {
  const nodes = records.filter((node) => matches(selector, node));
  if (nodes.length > 0) return nodes;
  if (typeof selector !== "string") throw new RangeError("No node of the tree matches that definition or test.");
  const known = records.flatMap((node) => (selector.includes("/") ? node.path : [node.id, node.name]));
  throw new RangeError(`No node has the type, name or path "${selector}".${didYouMean(selector, new Set(known))}`);
}
