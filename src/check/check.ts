import { findTree } from "../compile/compile.ts";
import { Expander, type NodeOptions } from "../compile/expand.ts";
import type { Description, NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { attempt, type Diagnostic } from "../model/diagnostic.ts";
import { MAX_BYTES, MAX_NODES } from "../model/limits.ts";
import type { Target } from "../model/target.ts";
import { offeredTrees, subtreesOf, treesRunBy } from "../model/walk.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { builtinsFor } from "../xml/builtins.ts";
import { readXml, type TextOptions } from "../xml/read.ts";
import { checkFlow } from "./check-flow.ts";
import { checkKeys, type Surroundings } from "./check-keys.ts";
import { ModelChecker } from "./check-models.ts";
import { definitionsInUse, leavesInUse, likelyModel } from "./likely-models.ts";

/** What a check may be told of the program that will run the trees. */
export interface CheckOptions extends Pick<NodeOptions, "nodes" | "enums"> {
  /** The engine that will run the trees, `tickwood` by default. An error is what it refuses, or always throws on. */
  readonly target?: Target;
  /** The models from code are all that the program registers, so any other node is an error. */
  readonly knowsAllNodes?: boolean;
  /** Check this tree alone, as the main one. */
  readonly tree?: string;
  /** The entries that the program sets. */
  readonly given?: readonly string[];
  /** Nodes that a file may well mean, such as those of Nav2 that need a robot. Each counts as a model, where the file has none of its own. */
  readonly likelyLeaves?: CheckOptions["nodes"];
  /** The same for nodes that count as definitions, unless the file's ports or models show that it means others. */
  readonly likelyNodes?: CheckOptions["nodes"];
}

/** What a check found in one file. */
export interface CheckResult {
  /** The nodes of the file's own trees, each with its subtrees expanded. */
  readonly nodes: number;
  readonly diagnostics: readonly Diagnostic[];
  /** The IDs of the `likelyNodes` and `likelyLeaves` that were taken, if any. */
  readonly assumed?: readonly string[];
}

/** By a tree's root. The check of every file asks this of the same library. */
const subtreeIds = new WeakMap<NodeDescription, string[]>();

function runs(tree: TreeDescription, id: string): boolean {
  if (!subtreeIds.has(tree.root)) subtreeIds.set(tree.root, subtreesOf(tree));
  return (subtreeIds.get(tree.root) as string[]).includes(id);
}

/** A main tree gets the entries that the caller names, and the ports of its own model. */
function surroundingsOf(
  { id }: TreeDescription,
  { trees }: Description,
  model: NodeModel | undefined,
  options: CheckOptions,
): Surroundings {
  return {
    given: [...(options.given ?? []), ...(model?.ports ?? []).map(({ name }) => name)],
    mayBeSubtree: () => options.tree === undefined && [...trees.values()].some((tree) => runs(tree, id)),
  };
}

/** Finds what would keep a file's trees from loading, and what is likely to go wrong once they run. */
export function checkDescription(description: Description, options: CheckOptions = {}): CheckResult {
  const mainId = options.tree ?? description.main;
  const offered = options.tree === undefined ? offeredTrees(description) : [];
  const used = treesRunBy(description, offered.map(({ id }) => id).concat(mainId ?? []));
  const models = nodeModelsOf(description);
  const assumed = definitionsInUse(used, models, options.likelyNodes, options.nodes);
  const definitions = assumed.length > 0 ? [...assumed, ...(options.nodes ?? [])] : options.nodes;
  const expander = new Expander(description, { ...options, nodes: definitions }, builtinsFor(description, true));
  const { problems, measurer } = expander;
  const main = mainId === undefined ? undefined : findTree(description, mainId, problems);
  const trees = new Set(offered);
  if (main) trees.add(main);
  const sizes = new Map([...trees].map((tree) => [tree, measurer.count(tree)]));

  const likely = leavesInUse(used, options.likelyLeaves);
  for (const [id, leaf] of likely) {
    if (models.has(id) || options.nodes?.some((own) => own.id === id)) continue;
    models.set(id, likelyModel(leaf));
    assumed.push(leaf);
  }
  const modelChecker = new ModelChecker(description, models, expander);
  let nodes = 0;
  const expanded = { nodes: 0, text: 0 };
  for (const [tree, size] of sizes) {
    if (size === undefined) continue;
    if (tree.file === description.origin?.file) nodes += size.nodes;
    // A tree that another runs is checked there, with the keys that it is given.
    if (tree !== main && measurer.reached.has(tree.id)) continue;
    if (expanded.nodes > MAX_NODES || expanded.text > MAX_BYTES) {
      const explain = () => `The file has too many nodes to check "${tree.id}" as well. Check it with --tree.`;
      problems.add("warning", "not-checked", tree, explain);
      continue;
    }
    expanded.nodes += size.nodes;
    expanded.text += size.text;
    const records = expander.expand(tree);
    modelChecker.check(records);
    const surroundings =
      tree === main
        ? surroundingsOf(tree, description, expander.subtreeModels.get(tree.id), options)
        : { given: [], mayBeSubtree: () => true };
    checkKeys(records, models, surroundings, problems);
    checkFlow(records, likely, problems);
  }
  modelChecker.finish();
  return { nodes, diagnostics: problems.sorted(), ...(assumed.length > 0 && { assumed: assumed.map(({ id }) => id) }) };
}

/** Checks what `describe` reads. A file that cannot be read at all is a result too. */
export function checkRead(describe: () => Description, options: CheckOptions): CheckResult {
  const diagnostics: Diagnostic[] = [];
  const description = attempt(diagnostics, describe);
  return description ? checkDescription(description, options) : { nodes: 0, diagnostics };
}

/** Checks the text of a tree file, as `tickwood check` does. It needs no definitions, and throws no `LoadError`. */
export function checkXml(text: string, options: CheckOptions & TextOptions = {}): CheckResult {
  return checkRead(() => readXml(text, options), options);
}
