import type { Blueprint } from "../compile/blueprint.ts";
import { matches, type Selector } from "../define/tree-node.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { addTo, oncePer } from "../model/collections.ts";
import { didYouMean } from "../model/suggest.ts";

/** The nodes by their type and their name, so that many selectors need no search each. */
const indexOf = oncePer((records: readonly NodeRecord[]) => {
  const index = new Map<string, NodeRecord[]>();
  for (const node of records) for (const word of new Set([node.id, node.name])) addTo(index, word, node);
  return index;
});

/** The nodes that a selector picks. Throws if there are none, since a misspelt name would otherwise test nothing. */
export function select({ records }: Blueprint<never>, selector: Selector): NodeRecord[] {
  const isWord = typeof selector === "string" && !selector.includes("/");
  const nodes = (isWord ? (indexOf(records).get(selector) ?? []) : records).filter((node) => matches(selector, node));
  if (nodes.length > 0) return nodes;
  if (typeof selector !== "string") throw new RangeError("No node of the tree matches that definition or test.");
  const known = records.flatMap((node) => (selector.includes("/") ? node.path : [node.id, node.name]));
  throw new RangeError(`No node has the type, name or path "${selector}".${didYouMean(selector, new Set(known))}`);
}
