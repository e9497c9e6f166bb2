import type { Description, NodeDescription, TreeDescription } from "./description.ts";
import { MAX_DEPTH, MAX_NODES } from "./limits.ts";
import type { Problems } from "./problems.ts";
import { didYouMean } from "./suggest.ts";

interface Size {
  nodes: number;
  depth: number;
}

const LEAF: Readonly<Size> = { nodes: 1, depth: 1 };
const NOTHING: Readonly<Size> = { nodes: 0, depth: 0 };
const WORTH_KEEPING = 32;

function grow(size: Size, child: Size): void {
  size.nodes += child.nodes;
  size.depth = Math.max(size.depth, child.depth + 1);
}

/** Finds missing and recursive subtrees, and trees past the limits, all without expanding them. */
export class Measurer {
  private readonly trees: Description["trees"];
  private readonly problems: Problems;
  /** A tree from code may place one node many times, so sizes are kept by node rather than by tree. */
  private readonly sizes = new Map<NodeDescription, Size>();
  private readonly open = new Set<string>();
  private tooDeep: NodeDescription | undefined;
  /** The IDs of the trees that some measured tree runs. */
  readonly reached = new Set<string>();
  /** The SubTree nodes that close a cycle. A tree is finite if these are not entered. */
  readonly recursive = new Set<NodeDescription>();

  constructor({ trees }: Description, problems: Problems) {
    this.trees = trees;
    this.problems = problems;
  }

  /** How many nodes a tree has with its subtrees expanded, if it is safe to expand it. */
  count(tree: TreeDescription): number | undefined {
    this.tooDeep = undefined;
    const { nodes } = this.ofTree(tree, 1);
    const refuse = (code: string, at: NodeDescription, problem: string) =>
      this.problems.add("error", code, at, () => `${tree.id} ${problem}`);
    if (this.tooDeep)
      refuse("too-deep", this.tooDeep, `is more than ${MAX_DEPTH} nodes deep, subtrees included. Flatten it.`);
    else if (nodes > MAX_NODES) {
      refuse(
        "too-many-nodes",
        tree.root,
        `has more than ${MAX_NODES.toLocaleString("en-US")} nodes, subtrees included. Split it up.`,
      );
    }
    return this.tooDeep || nodes > MAX_NODES ? undefined : nodes;
  }

  private ofTree(tree: TreeDescription, level: number): Size {
    this.problems.adopt(tree.diagnostics);
    this.open.add(tree.id);
    const size = this.ofNode(tree.root, level);
    this.open.delete(tree.id);
    return size;
  }

  private ofSubtree(node: NodeDescription, level: number): Size {
    const { id } = node;
    const tree = this.trees.get(id);
    if (tree === undefined) {
      this.problems.add("error", "missing-subtree", node, () => {
        const fix =
          didYouMean(id, this.trees.keys()) || " Define it, include its file, or name its folder with --with.";
        return `There is no tree "${id}" for this SubTree.${fix}`;
      });
      return NOTHING;
    }
    if (this.open.has(id)) {
      this.problems.add("error", "recursive-subtree", node, () => {
        const open = [...this.open, id];
        return `The tree "${id}" contains itself: ${open.slice(open.indexOf(id)).join(" → ")}. Use a loop node.`;
      });
      this.recursive.add(node);
      return NOTHING;
    }
    this.reached.add(id);
    return this.ofTree(tree, level + 1);
  }

  private ofNode(node: NodeDescription, level: number): Size {
    const isSubtree = node.category === "SubTree";
    const known = isSubtree || node.children.length > 0 ? this.sizes.get(node) : LEAF;
    if (this.tooDeep || level + (known?.depth ?? 1) - 1 > MAX_DEPTH) {
      this.tooDeep ??= node;
      return LEAF;
    }
    if (known !== undefined) return known;
    const size = { nodes: 1, depth: 1 };
    if (isSubtree) grow(size, this.ofSubtree(node, level));
    else for (const child of node.children) grow(size, this.ofNode(child, level + 1));
    // A small part costs less to measure again than to keep.
    if (!this.tooDeep && (isSubtree || size.nodes > WORTH_KEEPING)) this.sizes.set(node, size);
    return size;
  }
}
