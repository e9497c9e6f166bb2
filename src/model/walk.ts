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

/** The trees that a file answers for: its own or, for a project, which holds none, those that it includes. */
export function offeredTrees(description: Description): TreeDescription[] {
  const own = ownTrees(description);
  const drawn = new Set(description.included);
  return own.length > 0 ? own : [...description.trees.values()].filter(({ file }) => file && drawn.has(file));
}

/** The trees of these IDs and all that they run, however indirectly. */
export function treesRunBy({ trees }: Description, first: Iterable<string>): TreeDescription[] {
  const ids = new Set(first);
  // A set visits what is added while it is being walked.
  for (const id of ids) {
    const tree = trees.get(id);
    for (const inner of tree ? subtreesOf(tree) : []) ids.add(inner);
  }
  return [...ids].flatMap((id) => trees.get(id) ?? []);
}

/** Where a file names no main tree: the IDs of those that it could mean, with `MainTree`, the editors' default, first. */
export function mainCandidates(description: Description): string[] {
  if (description.main !== undefined) return [];
  const trees = offeredTrees(description);
  const used = new Set(trees.flatMap(subtreesOf));
  const ids = trees.map(({ id }) => id);
  const tops = ids.filter((id) => !used.has(id));
  return (tops.length > 0 ? tops : ids).sort((a, b) => Number(b === "MainTree") - Number(a === "MainTree"));
}
