import type { NodeDescription, TreeDescription } from "./description.ts";

/** A node and all below it, in the file's order. Subtrees are not entered. */
export function descend(node: NodeDescription, found: NodeDescription[] = []): NodeDescription[] {
  found.push(node);
  for (const child of node.children) descend(child, found);
  return found;
}

/** The IDs of the trees that a tree runs itself. */
export function subtreesOf(tree: TreeDescription): string[] {
  return descend(tree.root).flatMap(({ category, id }) => (category === "SubTree" ? id : []));
}
