import type { SomeKeys } from "../blackboard/declared.ts";
import type { Untyped } from "../blackboard/keys.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Description, TreeDescription } from "../model/description.ts";
import { didYouMean, listOf } from "../model/suggest.ts";
import { Blueprint } from "./blueprint.ts";
import { checkDeclared } from "./declared-keys.ts";
import { type Builtins, Expander, type NodeOptions, UNKNOWN } from "./expand.ts";
import type { Problems } from "./problems.ts";

/** How a description becomes a blueprint. */
export interface CompileOptions<Nodes extends Definition = Definition, K = SomeKeys> extends NodeOptions<Nodes> {
  /** The ID of the tree to run, in place of `main_tree_to_execute`. */
  readonly tree?: string;
  /** The keys of the main blackboard, from `declareKeys`. The tree and the program may then use no others. */
  readonly keys?: K;
}

/** Checks a description and expands its main tree. Throws a `LoadError` with every problem. */
export function compile<Env = unknown, Entries = Untyped>(
  description: Description,
  options: CompileOptions = {},
  builtins?: Builtins,
): Blueprint<Env, Entries> {
  const expander = new Expander(description, options, builtins);
  const { problems } = expander;
  const main = findTree(description, options.tree ?? description.main, problems);
  const records = main && expander.measurer.count(main) ? expander.expand(main) : [];
  for (const record of records) if (record.definition === UNKNOWN) reportUnknown(record, expander, description);
  checkDeclared(records, options.keys, description, problems);
  problems.throwIfAny();
  const { id } = main as TreeDescription;
  const blueprint = new Blueprint<Env>(id, records, records[0].scope.layout, description, problems.sorted());
  blueprint.vocabulary = { nodes: options.nodes, standIn: options.standIn, builtins };
  return blueprint;
}

function reportUnknown(node: NodeRecord, expander: Expander, description: Description): void {
  expander.problems.atNode("error", "unknown-node", node, undefined, () => {
    const fix = suggestNode(node.id, expander.knownIds, description);
    return `is not a known node.${fix || " Define it, and give its definition to the loader."}`;
  });
}

/** The tree of an ID. If there is none, that is an error. */
export function findTree(
  description: Description,
  id: string | undefined,
  problems: Problems,
): TreeDescription | undefined {
  const { trees, origin = {} } = description;
  const tree = id === undefined ? undefined : trees.get(id);
  if (tree !== undefined) return tree;
  problems.add("error", "no-main-tree", origin, () => {
    if (trees.size === 0) return `There is no tree${id === undefined ? "" : ` "${id}"`} to run. Add a <BehaviorTree>.`;
    const problem =
      id === undefined
        ? "Nothing says which tree to run. Name one, or add main_tree_to_execute to <root>."
        : `There is no tree "${id}".${didYouMean(id, trees.keys())}`;
    return `${problem} The trees are ${listOf([...trees.keys()])}.`;
  });
  return undefined;
}

/** What an unknown type of node was likely meant to be, as a sentence after a space; or nothing. */
export function suggestNode(id: string, known: readonly string[], { trees }: Description): string {
  if (trees.has(id)) return ` There is a tree of that ID: write <SubTree ID="${id}"/>.`;
  if (id.startsWith("BlackboardCheck") && !known.includes("BlackboardCheckInt"))
    return ' That is a node of format 3: write <Precondition if="…">.';
  return didYouMean(id, known.concat("SubTree"));
}
