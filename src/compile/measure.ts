import type { Description, NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { MAX_BYTES, MAX_DEPTH, MAX_NODES } from "../model/limits.ts";
import { didYouMean } from "../model/suggest.ts";
import type { Problems } from "./problems.ts";

interface Size {
  nodes: number;
  depth: number;
  /** The characters of the attributes. Each use of a subtree converts its literals and compiles its scripts anew. */
  text: number;
}

const NOTHING: Readonly<Size> = { nodes: 0, depth: 0, text: 0 };
const WORTH_KEEPING = 32;

/** As in a file, where a blank, `=` and two quotes come with it. */
const lengthOf = (name: string, value: unknown) => name.length + 4 + (typeof value === "string" ? value.length : 0);

function grow(size: Size, child: Size): void {
  size.nodes += child.nodes;
  size.text += child.text;
  size.depth = Math.max(size.depth, child.depth + 1);
}

/** Finds missing and recursive subtrees, and trees past the limits, all without expanding them. */
export class Measurer {
  private readonly trees: Description["trees"];
  private readonly problems: Problems;
  private readonly subtreeModels: ReadonlyMap<string, NodeModel> | undefined;
  private readonly modelTexts = new Map<string, number>();
  /** A tree from code may place one node many times, so sizes are kept by node rather than by tree. */
  private readonly sizes = new Map<NodeDescription, Size>();
  private readonly open = new Set<string>();
  private tooDeep: NodeDescription | undefined;
  /** The IDs of the trees that some measured tree runs. */
  readonly reached = new Set<string>();
  /** The SubTree nodes that close a cycle. A tree is finite if these are not entered. */
  readonly recursive = new Set<NodeDescription>();

  constructor({ trees }: Description, problems: Problems, subtreeModels?: ReadonlyMap<string, NodeModel>) {
    this.subtreeModels = subtreeModels;
    this.trees = trees;
    this.problems = problems;
  }

  /** The size of a tree with its subtrees expanded, if it is safe to expand it. */
  count(tree: TreeDescription): Readonly<Size> | undefined {
    this.tooDeep = undefined;
    const size = this.ofTree(tree, 1);
    const refuse = (code: string, at: NodeDescription, problem: string) =>
      this.problems.add("error", code, at, () => `${tree.id} ${problem}`);
    if (this.tooDeep)
      refuse("too-deep", this.tooDeep, `is more than ${MAX_DEPTH} nodes deep, subtrees included. Flatten it.`);
    else if (size.nodes > MAX_NODES) {
      refuse(
        "too-many-nodes",
        tree.root,
        `has more than ${MAX_NODES.toLocaleString("en-US")} nodes, subtrees included. Split it up.`,
      );
    } else if (size.text > MAX_BYTES) {
      const fix = "Shorten the long scripts and values in subtrees that are used many times.";
      refuse("too-large", tree.root, `has more than 32 MB of attributes, subtrees included. ${fix}`);
    } else return size;
    return undefined;
  }

  private ofTree(tree: TreeDescription, level: number): Size {
    this.problems.adopt(tree.diagnostics);
    this.open.add(tree.id);
    const size = this.ofNode(tree.root, level);
    if (!this.tooDeep) this.sizes.set(tree.root, size);
    this.open.delete(tree.id);
    return size;
  }

  private ofSubtree(node: NodeDescription, level: number): Size {
    const { id } = node;
    const tree = this.trees.get(id);
    if (tree === undefined) {
      this.problems.add("error", "missing-subtree", node, () => {
        const fix =
          didYouMean(id, this.trees.keys()) ||
          " Define it, include its file, or give that file with --with or, in code, the option `with`.";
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
    const size = this.ofTree(tree, level + 1);
    return { ...size, text: size.text + id.length + this.ofModel(id) };
  }

  /** The ports of a subtree's model stand in for the attributes that a use leaves out. */
  private ofModel(id: string): number {
    const ports = this.subtreeModels?.get(id)?.ports ?? [];
    const text = this.modelTexts.get(id) ?? ports.reduce((sum, port) => sum + lengthOf(port.name, port.default), 0);
    this.modelTexts.set(id, text);
    return text;
  }

  private ofNode(node: NodeDescription, level: number): Size {
    const isSubtree = node.category === "SubTree";
    const known = node.attributes.length + node.children.length > 0 || isSubtree ? this.sizes.get(node) : undefined;
    if (this.tooDeep || level + (known?.depth ?? 1) - 1 > MAX_DEPTH) {
      this.tooDeep ??= node;
      return NOTHING;
    }
    if (known !== undefined) return known;
    const size = { nodes: 1, depth: 1, text: 0 };
    for (const { name, value } of node.attributes) size.text += lengthOf(name, value);
    if (isSubtree) grow(size, this.ofSubtree(node, level));
    else for (const child of node.children) grow(size, this.ofNode(child, level + 1));
    // A small part costs less to measure again than to keep.
    if (!this.tooDeep && (isSubtree || size.nodes > WORTH_KEEPING)) this.sizes.set(node, size);
    return size;
  }
}
