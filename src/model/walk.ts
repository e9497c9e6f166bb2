import type { Description, NodeDescription, TreeDescription } from "./description.ts";

/** A node and all below it, in the file's order. Subtrees are not entered. */
export function descend(node: NodeDescription, found: NodeDescription[] = []): NodeDescription[] {
  found.push(node);
  for (const child of node.children) descend(child, found);
  return found;
}

/** The IDs of the trees that a tree runs itself. */
export function subtreesOf(tree: TreeDescription): string[] {
  return descend(tree.root)
    .filter(({ category }) => category === "SubTree")
    .map(({ id }) => id);
}

/** The trees of the file that was asked for. They come first, before all that a library has. */
export function ownTrees({ trees, origin }: Description): TreeDescription[] {
  const own = [];
  for (const tree of trees.values()) {
    if (tree.file !== origin?.file) break;
    own.push(tree);
  }
  return own;
}
