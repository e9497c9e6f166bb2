import type { Description, NodeDescription, TreeDescription } from "./description.ts";
import { MAX_DEPTH, MAX_NODES } from "./limits.ts";
import type { Problems } from "./problems.ts";
import { didYouMean } from "./suggest.ts";

interface Size {
  nodes: number;
  depth: number;
}

/**
 * Finds missing and recursive subtrees, and refuses a tree past the limits, all without expanding it.
 * Returns whether it is safe to expand.
 */
export function measure(description: Description, main: TreeDescription, problems: Problems): boolean {
  const sizes = new Map<NodeDescription, Size>();
  const open = [main.id];
  let expandable = true;

  function refuse(code: string, at: NodeDescription, message: string): Size {
    if (expandable || code === "recursive-subtree") problems.add("error", code, at, message);
    expandable = false;
    return { nodes: 1, depth: 1 };
  }

  function tooDeep(node: NodeDescription): Size {
    return refuse("too-deep", node, `${main.id} is more than ${MAX_DEPTH} nodes deep, subtrees included. Flatten it.`);
  }

  function ofSubtree(node: NodeDescription, level: number): Size {
    const tree = description.trees.get(node.id);
    if (tree === undefined) {
      const hint = didYouMean(node.id, description.trees.keys()) || " Define it, or include the file that does.";
      problems.add("error", "missing-subtree", node, `There is no tree "${node.id}" for this SubTree.${hint}`);
      return { nodes: 1, depth: 1 };
    }
    if (open.includes(node.id)) {
      const cycle = [...open.slice(open.indexOf(node.id)), node.id].join(" → ");
      return refuse("recursive-subtree", node, `The tree "${node.id}" contains itself: ${cycle}. Use a loop node.`);
    }
    open.push(node.id);
    const inner = ofNode(tree.root, level + 1);
    open.pop();
    return { nodes: inner.nodes + 1, depth: inner.depth + 1 };
  }

  function ofNode(node: NodeDescription, level: number): Size {
    if (level > MAX_DEPTH) return tooDeep(node);
    const isSubtree = node.category === "SubTree";
    if (!isSubtree && node.children.length === 0) return { nodes: 1, depth: 1 };
    let size = sizes.get(node);
    if (size !== undefined) return level + size.depth - 1 > MAX_DEPTH ? tooDeep(node) : size;
    size = isSubtree ? ofSubtree(node, level) : { nodes: 1, depth: 1 };
    for (const child of isSubtree ? [] : node.children) {
      const inner = ofNode(child, level + 1);
      size.nodes += inner.nodes;
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    sizes.set(node, size);
    return size;
  }

  if (ofNode(main.root, 1).nodes > MAX_NODES) {
    const limit = MAX_NODES.toLocaleString("en-US");
    refuse("too-many-nodes", main.root, `${main.id} has more than ${limit} nodes, subtrees included. Split it up.`);
  }
  return expandable;
}
