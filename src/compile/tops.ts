import type { TreeDescription } from "../model/description.ts";
import { MAX_BYTES, MAX_NODES } from "../model/limits.ts";
import type { Measurer } from "./measure.ts";
import type { Problems } from "./problems.ts";

/** Which of some trees to expand, so that each of their nodes is met. */
export interface Tops {
  /** The main tree, and those that no other runs. A tree that another runs is met there, with the keys that it is given. */
  readonly tops: readonly TreeDescription[];
  /** The nodes of each tree that is within the limits. */
  readonly sizes: ReadonlyMap<TreeDescription, number>;
}

/** Measures trees, and picks as many to expand as the limits of one tree allow. */
export function topsOf(
  trees: Iterable<TreeDescription>,
  main: TreeDescription | undefined,
  measurer: Measurer,
  problems: Problems,
): Tops {
  const measured = [...new Set([...trees, ...(main ? [main] : [])])].map((tree) => ({
    tree,
    size: measurer.count(tree),
  }));
  const tops: TreeDescription[] = [];
  const sizes = new Map<TreeDescription, number>();
  const expanded = { nodes: 0, text: 0 };
  for (const { tree, size } of measured) {
    if (size === undefined) continue;
    sizes.set(tree, size.nodes);
    if (tree !== main && measurer.reached.has(tree.id)) continue;
    if (expanded.nodes > MAX_NODES || expanded.text > MAX_BYTES) {
      const explain = () => `The file has too many nodes to check "${tree.id}" as well. Check it with --tree.`;
      problems.add("warning", "not-checked", tree, explain);
      continue;
    }
    expanded.nodes += size.nodes;
    expanded.text += size.text;
    tops.push(tree);
  }
  return { tops, sizes };
}
