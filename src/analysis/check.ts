import { findTree } from "../core/compile.ts";
import type { Description, TreeDescription } from "../core/description.ts";
import { attempt, type Diagnostic } from "../core/diagnostic.ts";
import { Expander, type NodeOptions } from "../core/expand.ts";
import { MAX_NODES } from "../core/limits.ts";
import { runsSubtree } from "../core/walk.ts";
import { builtinsFor } from "../xml/builtins.ts";
import { readXml } from "../xml/read.ts";
import { checkFlow } from "./check-flow.ts";
import { checkKeys, type Surroundings } from "./check-keys.ts";
import { ModelChecker } from "./check-models.ts";
import { likelyModels } from "./likely-models.ts";

/** What a check may be told of the program that will run the trees. */
export interface CheckOptions extends Pick<NodeOptions, "nodes" | "enums"> {
  /** Check this tree alone, as the main one. */
  readonly tree?: string;
  /** The entries that the program sets. */
  readonly given?: readonly string[];
  /** Leaves that a file may well mean, such as Nav2's. Each counts as a model, where the file has none of its own. */
  readonly likelyLeaves?: CheckOptions["nodes"];
}

/** What a check found in one file. */
export interface CheckResult {
  /** The nodes of the file's own trees, each with its subtrees expanded. */
  readonly nodes: number;
  readonly diagnostics: readonly Diagnostic[];
}

/** A project holds no trees, so it answers for those that it includes. */
function treesToCheck({ trees, origin, included = [] }: Description): TreeDescription[] {
  const own = [...trees.values()].filter(({ file }) => file === origin?.file);
  const drawn = new Set(included);
  return own.length > 0 ? own : [...trees.values()].filter(({ file }) => file && drawn.has(file));
}

/** A main tree gets the entries that the caller names, and the ports of its own model. */
function surroundingsOf({ id }: TreeDescription, { trees, models }: Description, options: CheckOptions): Surroundings {
  const ports = models.find((model) => model.category === "SubTree" && model.id === id)?.ports ?? [];
  return {
    given: [...(options.given ?? []), ...ports.map(({ name }) => name)],
    mayBeSubtree: () => options.tree === undefined && [...trees.values()].some(({ root }) => runsSubtree(root, id)),
  };
}

/** Finds what would keep a file's trees from loading, and what is likely to go wrong once they run. */
export function checkDescription(description: Description, options: CheckOptions = {}): CheckResult {
  const expander = new Expander(description, options, builtinsFor(description, true));
  const { problems, measurer } = expander;
  const mainId = options.tree ?? description.main;
  const main = mainId === undefined ? undefined : findTree(description, mainId, problems);
  const trees = options.tree === undefined ? new Set(treesToCheck(description)) : new Set<TreeDescription>();
  if (main) trees.add(main);
  const counts = new Map([...trees].map((tree) => [tree, measurer.count(tree) ?? 0]));

  const used = new Set([...trees, ...[...measurer.reached].flatMap((id) => description.trees.get(id) ?? [])]);
  const ofNodes = description.models.filter(({ category }) => category !== "SubTree");
  const models = new Map([...likelyModels(used, options.likelyLeaves), ...ofNodes].map((model) => [model.id, model]));
  const modelChecker = new ModelChecker(description, models, expander);
  let nodes = 0;
  let expanded = 0;
  for (const [tree, count] of counts) {
    if (tree.file === description.origin?.file) nodes += count;
    // A tree that another runs is checked there, with the keys that it is given.
    if (count === 0 || (tree !== main && measurer.reached.has(tree.id))) continue;
    if (expanded > MAX_NODES) {
      const explain = () => `The file has too many nodes to check "${tree.id}" as well. Check it with --tree.`;
      problems.add("warning", "not-checked", tree, explain);
      continue;
    }
    expanded += count;
    const records = expander.expand(tree);
    modelChecker.check(records);
    const surroundings =
      tree === main ? surroundingsOf(tree, description, options) : { given: [], mayBeSubtree: () => true };
    checkKeys(records, models, surroundings, problems);
    checkFlow(records, problems);
  }
  modelChecker.finish();
  return { nodes, diagnostics: problems.sorted() };
}

/** Checks what `describe` reads. A file that cannot be read at all is a result too. */
export function checkRead(describe: () => Description, options: CheckOptions): CheckResult {
  const diagnostics: Diagnostic[] = [];
  const description = attempt(diagnostics, describe);
  return description ? checkDescription(description, options) : { nodes: 0, diagnostics };
}

/** Checks the text of a tree file, as `tickwood check` does. It needs no definitions, and throws no `LoadError`. */
export function checkXml(text: string, options: CheckOptions & { readonly file?: string } = {}): CheckResult {
  return checkRead(() => readXml(text, options), options);
}
