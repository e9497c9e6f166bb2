import type { Blueprint } from "../compile/blueprint.ts";
import type { TreeNode } from "../define/tree-node.ts";
import { printable } from "../model/text.ts";
import { builtinNodes } from "../nodes/index.ts";
import type { Transition } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";

const FORMAT = "tickwood-coverage";
const VERSION = 1;

/** How a node's run can end. */
export type Ending = "SUCCESS" | "FAILURE" | "HALTED";

/** What tests have seen of one node. */
export interface NodeCoverage {
  readonly path: string;
  ticked: boolean;
  /** The endings to test: those of a leaf that is not built in. */
  readonly expected: readonly Ending[];
  readonly reached: Ending[];
}

/** Coverage as JSON, to carry from one process to another. */
export interface CoverageData {
  readonly format: string;
  readonly version: number;
  readonly nodes: readonly NodeCoverage[];
}

function endingsOf({ children, definition, kind }: TreeNode): Ending[] {
  if (children.length > 0 || builtinNodes.includes(definition as never)) return [];
  return kind === "action" ? ["SUCCESS", "FAILURE", "HALTED"] : ["SUCCESS", "FAILURE"];
}

/** Which nodes, and which of their outcomes, any number of trees have reached. Nodes go by their paths. */
export class Coverage {
  private readonly byPath = new Map<string, NodeCoverage>();

  /** Every node that counts, in the order of its tree. */
  get nodes(): NodeCoverage[] {
    return [...this.byPath.values()];
  }

  /** The paths of the nodes that were never ticked. One that was only skipped was not. */
  get neverTicked(): string[] {
    return this.nodes.filter(({ ticked }) => !ticked).map(({ path }) => path);
  }

  /** The endings that no test has seen, as `path: FAILURE`. */
  get missing(): string[] {
    return this.nodes.flatMap((node) => unseen(node).map((ending) => `${node.path}: ${ending}`));
  }

  /** Counts the nodes of a blueprint, even if no tree of it is watched. */
  include({ nodes }: Blueprint<never>): void {
    for (const node of nodes) this.entry(node.path, endingsOf(node));
  }

  /** Counts what a tree does from now on. Returns the function that stops it. */
  watch(tree: Tree): () => void {
    const include = (): void => this.include(tree.blueprint);
    const count = ({ node, to, halt }: Transition): void => {
      const entry = entries.get(node) ?? this.entry(node.path, endingsOf(node));
      entries.set(node, entry);
      if (to !== "IDLE" && to !== "SKIPPED") entry.ticked = true;
      if (halt !== undefined) reach(entry, "HALTED");
      else if (to === "SUCCESS" || to === "FAILURE") reach(entry, to);
    };
    const entries = new WeakMap<TreeNode, NodeCoverage>();
    include();
    return tree.observe(count, { onSwap: include });
  }

  /** Adds what `toJSON` gave in another process. */
  merge({ format, version, nodes }: CoverageData): void {
    if (format !== FORMAT || version !== VERSION)
      throw new TypeError(`merge() takes ${FORMAT} data, version ${VERSION}.`);
    for (const { path, ticked, expected, reached } of nodes) {
      const entry = this.entry(path, expected);
      entry.ticked ||= ticked;
      for (const ending of reached) reach(entry, ending);
    }
  }

  toJSON(): CoverageData {
    return { format: FORMAT, version: VERSION, nodes: structuredClone(this.nodes) };
  }

  /** The totals, and a line for each node that lacks something. */
  toString(): string {
    const { nodes } = this;
    const outcomes = nodes.reduce((sum, { expected }) => sum + expected.length, 0);
    const lacks = nodes.flatMap((node) => {
      const lack = node.ticked ? unseen(node).join(" or ") : "ticked";
      return lack === "" ? [] : `  ${printable(node.path)}: never ${lack}`;
    });
    const ticked = `${nodes.length - this.neverTicked.length} of ${nodes.length} nodes`;
    return [`${ticked}, ${outcomes - this.missing.length} of ${outcomes} outcomes`, ...lacks].join("\n");
  }

  private entry(path: string, expected: readonly Ending[]): NodeCoverage {
    const entry = this.byPath.get(path) ?? { path, ticked: false, expected, reached: [] };
    this.byPath.set(path, entry);
    return entry;
  }
}

function unseen({ expected, reached }: NodeCoverage): Ending[] {
  return expected.filter((ending) => !reached.includes(ending));
}

function reach({ reached }: NodeCoverage, ending: Ending): void {
  if (!reached.includes(ending)) reached.push(ending);
}
