import { resolve, sep } from "node:path";
import { definitionsInUse } from "../../check/likely-models.ts";
import { refuseMisspelt } from "../../check/misspelt-parents.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition } from "../../define/definition.ts";
import { matches, type TreeNode } from "../../define/tree-node.ts";
import type { NodeModel } from "../../model/description.ts";
import { printable } from "../../model/text.ts";
import { treesRunBy } from "../../model/walk.ts";
import type { TreeOptions } from "../../run/tree.ts";
import { canFollow, StandIns } from "../../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../../stand-ins/undefined-nodes.ts";
import { loadDescription } from "../../xml/load.ts";
import { isFromCode } from "../../xml/model-rank.ts";
import { Workspace, type WorkspaceOptions } from "../files/workspace.ts";
import { chosenRelease, controlsOf } from "../setup/nav2-release.ts";
import { joinEnvs } from "../setup/node-modules.ts";
import { readingOptions } from "../setup/reading-options.ts";
import { printDiagnostics } from "../terminal/diagnostics.ts";
import { firstEntries } from "./first-entries.ts";
import { noteNav2 } from "./nav2-note.ts";
import type { LoadingOptions, Pairs } from "./options.ts";

/** Makes the workspace through which files are read, such as one that has an editor's unsaved texts. */
export type OpenWorkspace = (options: WorkspaceOptions) => Workspace;

export const openOnDisk: OpenWorkspace = (options) => new Workspace(options);

/** What a command adds to the user's options. */
export interface Extras {
  /** Nav2's nodes that need a robot: they `run`, or are only `known`, to tell which stand-ins are conditions. */
  readonly nav2?: "run" | "known";
  /** Joined with the `env` of the user's modules. */
  readonly env?: object;
  /** No plan changes while the tree runs. */
  readonly fixedPlans?: boolean;
  /** A plan that no node can follow is left out, since its node may have been edited away. */
  readonly dropsIdlePlans?: boolean;
  /** For one of many trees: they share what has been read, and nothing is said of Nav2 for each. */
  readonly shared?: Workspace;
  readonly open?: OpenWorkspace;
}

/** A tree file, ready for `createTree(blueprint, treeOptions)`. */
export interface Loaded {
  readonly blueprint: Blueprint;
  readonly treeOptions: TreeOptions & { readonly env: unknown };
  readonly standIns: StandIns | undefined;
  /** Whether a node is a stand-in, or a mock that a plan has put in the place of a defined node or a subtree. */
  isMocked(node: TreeNode): boolean;
}

function listStandIns({ list }: StandIns): void {
  for (const category of new Set(list.map((standIn) => standIn.category))) {
    const ids = list.filter((standIn) => standIn.category === category).map(({ id }) => id);
    process.stderr.write(`Stand-in ${category.toLowerCase()}s: ${printable(ids.join(", "))}\n`);
  }
}

function standInFor(standIns: StandIns, known: readonly Definition[]): StandIns["standIn"] {
  const conditions = new Set(known.map(({ id }) => id));
  return (node, description) => {
    const isCondition = conditions.has(node.id) && node.category === undefined && node.children.length === 0;
    return standIns.standIn(isCondition ? { ...node, category: "Condition" } : node, description);
  };
}

/** If a plan names a defined node or a whole subtree, a mock takes the place of that. */
async function applyPlans(
  blueprint: Blueprint,
  standIns: StandIns,
  plans: Pairs,
  dropsIdle = false,
): Promise<Blueprint> {
  const others = blueprint.nodes.filter((node) => !standIns.has(node) || node.children.length > 0);
  // A type comes before a name: Nav2 names the RecoveryNode around FollowPath "FollowPath" too.
  const leaves = blueprint.nodes.filter((node) => standIns.has(node) && node.children.length === 0);
  const replacing = Object.entries(plans).filter(
    ([selector]) => !leaves.some(({ id }) => id === selector) && others.some((node) => matches(selector, node)),
  );
  for (const [selector] of replacing) standIns.setPlan(selector, undefined);
  for (const [selector, plan] of dropsIdle ? Object.entries(plans) : []) {
    const followers = leaves.filter((node) => matches(selector, node));
    if (followers.length === 0 || !followers.every((node) => canFollow(node, plan)))
      standIns.setPlan(selector, undefined);
  }
  standIns.checkPlans(blueprint);
  if (replacing.length === 0) return blueprint;
  const { substitute } = await import("../../testing/mocks.ts");
  return substitute(blueprint, Object.fromEntries(replacing));
}

/** Whether C++ other than Nav2's own registers the node. It may then do anything, whatever its name. */
function isTeamsOwn(model: NodeModel | undefined): boolean {
  return (
    isFromCode(model) &&
    !resolve(model?.file?.name ?? "")
      .split(sep)
      .includes("nav2_behavior_tree")
  );
}

/** A file's blueprint and the `env` of the user's modules. Says on stderr which of Nav2's nodes it goes by. */
export async function loadBlueprint(
  file: string,
  options: LoadingOptions,
  standIns: StandIns | undefined,
  extras: Extras = {},
): Promise<{ blueprint: Blueprint; env: unknown }> {
  const { env, ownNodes, ...reading } = await readingOptions(options);
  const description = (extras.shared ?? (extras.open ?? openOnDisk)(reading)).describe(file);
  const tree = options.tree ?? description.main;
  const trees = treesRunBy(description, tree === undefined ? [] : [tree]);
  const models = nodeModelsOf(description);
  const controls = definitionsInUse(
    trees,
    models,
    controlsOf(chosenRelease(options)).filter(({ id }) => !isTeamsOwn(models.get(id))),
    ownNodes,
  );
  // Most runs need none of Nav2's other nodes, and start sooner without them.
  const needsAll = extras.nav2 !== undefined || controls.some(({ id }) => id === "RoundRobin");
  const all = needsAll ? await import("./nav2-fit.ts") : undefined;
  const others = needsAll ? (await import("../setup/nav2-nodes.ts")).nav2Of(options).others : [];
  const [extra, known] = [extras.nav2 === "run" ? others : [], extras.nav2 === "known" ? others : []];
  const unmodelled = known.filter(({ id, kind }) => kind === "condition" && !models.has(id));
  const conditions = definitionsInUse(trees, models, unmodelled, ownNodes);
  if (extras.shared === undefined) {
    // With a robot, the user has asked for Nav2's nodes.
    if (extras.nav2 !== "run") noteNav2([...controls, ...conditions].map(({ id }) => id));
    const isOwn = (id: string) => ownNodes.some((node) => node.id === id);
    all?.noteRelease(options, trees, isOwn, [...controls, ...extra]);
  }
  const nodes = [...controls, ...extra, ...ownNodes];
  if (standIns !== undefined) refuseMisspelt(trees, description, [...controlsOf(chosenRelease(options)), ...nodes]);
  const standIn = standIns && standInFor(standIns, conditions);
  return { blueprint: loadDescription(description, { ...reading, nodes, tree, standIn }) as Blueprint, env };
}

/** Loads a file as the shared options say. Its warnings and stand-ins are listed on stderr. */
export async function load(file: string, options: LoadingOptions, extras: Extras = {}): Promise<Loaded> {
  const { mock: plans, preemption } = options;
  const standIns = plans && new StandIns({ plans, fixed: extras.fixedPlans });
  let { blueprint, env } = await loadBlueprint(file, options, standIns, extras);
  const loaded = new Set(blueprint.nodes.map(({ definition }) => definition));
  const isMocked = (node: TreeNode) => standIns?.has(node) || !loaded.has(node.definition);
  if (standIns !== undefined) blueprint = await applyPlans(blueprint, standIns, plans as Pairs, extras.dropsIdlePlans);
  printDiagnostics(blueprint.warnings);
  if (standIns !== undefined) listStandIns(standIns);
  const blackboard = firstEntries(blueprint, options.set);
  return { blueprint, standIns, isMocked, treeOptions: { env: joinEnvs([env, extras.env]), blackboard, preemption } };
}
