import { type CompileOptions, findTree } from "../compile/compile.ts";
import { checkDeclared } from "../compile/declared-keys.ts";
import { type Builtins, Expander } from "../compile/expand.ts";
import { topsOf } from "../compile/tops.ts";
import type { Surroundings } from "../compile/warnings/check-keys.ts";
import { warnOfTree } from "../compile/warnings/warn.ts";
import type { Definition } from "../define/definition.ts";
import type { Description, NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { attempt, type Diagnostic } from "../model/diagnostic.ts";
import { type Release, releaseFor } from "../model/release.ts";
import { builtinModels } from "../model/release-nodes.ts";
import { nearest } from "../model/suggest.ts";
import type { Target } from "../model/target.ts";
import { descend, offeredTrees, subtreesOf, treesRunBy } from "../model/walk.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { builtinsFor } from "../xml/builtins.ts";
import { isFromCode } from "../xml/model-rank.ts";
import { readXml, type TextOptions } from "../xml/read.ts";
import { advisedForCode } from "./advice.ts";
import { refusalsOf, withRefusals } from "./btcpp/check-btcpp.ts";
import { ModelChecker } from "./check-models.ts";
import { CheckRun } from "./check-run.ts";
import { guessOutcomes } from "./guess-outcomes.ts";
import { definitionsInUse, leavesInUse, leavesOverModels, likelyModel } from "./likely-models.ts";
import { withoutMeantKeys } from "./odd-keys.ts";
import { checkStaleModels } from "./stale-models.ts";
import { UnknownNodes } from "./unknown-nodes.ts";
import { checkUnusedTrees } from "./unused-trees.ts";

/** What a check may be told of the program that will run the trees. */
export interface CheckOptions extends Pick<CompileOptions, "nodes" | "enums" | "keys"> {
  /** The engine that will run the trees, `tickwood` by default. An error is what it refuses, or always throws on. */
  readonly target?: Target;
  /** The models from code are all that the program registers, so any other node is an error. */
  readonly knowsAllNodes?: boolean;
  /** Check this tree alone, as the main one. */
  readonly tree?: string;
  /** The IDs of trees that the program runs, besides those that the files name. They are never reported as unused. */
  readonly mainTrees?: readonly string[];
  /** The entries that the program sets. */
  readonly given?: readonly string[];
  /** Names that its code spells out, and so may well give to an entry or create a tree by. They draw no warning. */
  readonly likelyGiven?: readonly string[];
  /** It sets entries whose names come from data, such as a request or a file. So a main tree may get any key. */
  readonly givesAnyKey?: boolean;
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
    given: [
      ...(options.given ?? []),
      ...Object.keys(options.keys ?? {}),
      ...(model?.ports ?? []).map(({ name }) => name),
    ],
    likelyGiven: options.likelyGiven,
    mayGetAnyKey: () =>
      options.givesAnyKey === true ||
      (options.tree === undefined && (/sub_?tree/i.test(id) || [...trees.values()].some((tree) => runs(tree, id)))),
  };
}

/** What is known of the types of node in some trees. */
interface NodeTypes {
  /** Those of the files and the code. */
  readonly stated: ReadonlyMap<string, NodeModel>;
  /** With those of the likely leaves. */
  readonly models: ReadonlyMap<string, NodeModel>;
  readonly definitions: CheckOptions["nodes"];
  readonly likely: ReadonlyMap<string, Definition>;
  readonly assumed: readonly string[];
}

function nodeTypesOf(used: readonly TreeDescription[], description: Description, options: CheckOptions): NodeTypes {
  const stated = nodeModelsOf(description);
  const notInCode = (nodes: CheckOptions["nodes"]) => nodes?.filter(({ id }) => !isFromCode(stated.get(id)));
  const assumed = definitionsInUse(used, stated, notInCode(options.likelyNodes), options.nodes);
  const definitions = assumed.length > 0 ? [...assumed, ...(options.nodes ?? [])] : options.nodes;
  // A tree with Nav2's controls is run by Nav2, whatever another program of the team calls its own nodes.
  if (assumed.length > 0 && releaseFor(options.target)) {
    for (const id of leavesOverModels(used, stated, options.likelyLeaves)) stated.delete(id);
  }
  const likely = leavesInUse(used, notInCode(options.likelyLeaves));
  const models = new Map(stated);
  for (const [id, leaf] of likely) {
    if (models.has(id) || options.nodes?.some((own) => own.id === id)) continue;
    models.set(id, likelyModel(leaf));
    assumed.push(leaf);
  }
  return { stated, models, definitions, likely, assumed: assumed.map(({ id }) => id) };
}

/** Tickwood's built-in nodes, as far as the target has them too. */
function builtinsOf(description: Description, release: Release | undefined): Builtins {
  const all = builtinsFor(description, true);
  if (release === undefined) return all;
  const models = builtinModels(release.target);
  return { ids: [...models.keys()], find: (node) => (models.has(node.id) ? all.find(node) : undefined) };
}

function noteMissingTrees(used: readonly TreeDescription[], { trees }: Description, { absences }: CheckRun): void {
  for (const node of used.flatMap(({ root }) => descend(root))) {
    if (node.category === "SubTree" && !trees.has(node.id))
      absences.note(node, () => nearest(node.id, [...trees.keys()]) !== undefined);
  }
}

function checkInRun(description: Description, options: CheckOptions, run: CheckRun): CheckResult {
  const release = releaseFor(options.target);
  const mainId = options.tree ?? description.main;
  const offered = options.tree === undefined ? offeredTrees(description) : [];
  const used = treesRunBy(description, offered.map(({ id }) => id).concat(mainId ?? []));
  const { stated, models, definitions, likely, assumed } = nodeTypesOf(used, description, options);
  const expander = new Expander(description, { ...options, nodes: definitions }, builtinsOf(description, release));
  const { problems } = expander;
  // A program that takes a file's trees as subtrees never looks for its main one.
  const isLibrary = () => release && options.tree === undefined && offered.some(({ id }) => run.needed().has(id));
  const lacksMain = mainId === undefined || (!description.trees.has(mainId) && isLibrary());
  const main = lacksMain ? undefined : findTree(description, mainId, problems);
  const { tops, sizes } = topsOf(offered, main, expander.measurer, problems);

  const refusals =
    release &&
    refusalsOf(release, description, {
      models: stated,
      definitions: options.nodes ?? [],
      assumed: new Set([...assumed, ...likely.keys()]),
      isComplete: options.knowsAllNodes === true,
      offered,
      main,
      used,
      given: options.given ?? [],
      enums: Object.keys(options.enums ?? {}),
    });

  // Once C++ was read, a model that only an editor wrote is not trusted, not even for a warning.
  const sound = refusals
    ? new Map([...models].filter(([id]) => !stated.has(id) || refusals.registry.find(id)))
    : models;
  const modelChecker = new ModelChecker(sound, expander, release);
  const unknownNodes = new UnknownNodes(description, models, expander);
  for (const tree of tops) {
    const records = expander.expand(tree);
    if (tree === main && options.keys) checkDeclared(records, options.keys, description, problems);
    modelChecker.check(records);
    unknownNodes.collect(records);
    const surroundings =
      tree === main
        ? surroundingsOf(tree, description, expander.subtreeModels.get(tree.id), options)
        : { given: [], mayGetAnyKey: () => true };
    warnOfTree(records, { ...surroundings, models: sound, guess: guessOutcomes(likely, models), release }, problems);
  }
  modelChecker.finish();
  if (refusals) unknownNodes.reportUnsure((id) => refusals.isUnsure(id), run);
  else unknownNodes.reportEach(options.knowsAllNodes ? "error" : "warning");
  if (refusals) noteMissingTrees(used, description, run);
  checkStaleModels(description, stated, run, problems);
  if (options.tree === undefined)
    checkUnusedTrees(description, { mains: options.mainTrees ?? [], named: options.likelyGiven ?? [] }, run, problems);

  const diagnostics = refusals
    ? withRefusals(withoutMeantKeys(problems.sorted(), used), description, refusals)
    : problems.sorted();
  let nodes = 0;
  for (const [{ file }, size] of sizes) if (file === description.origin?.file) nodes += size;
  return { nodes, diagnostics, ...(assumed.length > 0 && { assumed }) };
}

/** Finds what would keep a file's trees from loading, and what is likely to go wrong once they run. */
export function checkDescription(description: Description, options: CheckOptions = {}): CheckResult {
  const run = new CheckRun();
  return run.fold([checkInRun(description, options, run)])[0];
}

/** Checks what `describe` reads, alone or in a `run` of many files. A file that cannot be read at all is a result too. */
export function checkRead(describe: () => Description, options: CheckOptions, run?: CheckRun): CheckResult {
  const diagnostics: Diagnostic[] = [];
  const description = attempt(diagnostics, describe);
  if (description === undefined) return { nodes: 0, diagnostics };
  return run ? checkInRun(description, options, run) : checkDescription(description, options);
}

/** Checks the text of a tree file, as `tickwood check` does. It needs no definitions, and throws no `LoadError`. */
export function checkXml(text: string, options: CheckOptions & TextOptions = {}): CheckResult {
  const read = () => readXml(text, { ...options, engineFormat: releaseFor(options.target)?.format });
  return advisedForCode(checkRead(read, options));
}
