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

/** Whether a node, or one below it, is a SubTree of this ID. */
export function runsSubtree(node: NodeDescription, id: string): boolean {
  return node.category === "SubTree" ? node.id === id : node.children.some((child) => runsSubtree(child, id));
}
