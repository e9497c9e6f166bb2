import { Layout, type Scope } from "../blackboard/scope.ts";
import { bindNode } from "./bind.ts";
import { Blueprint } from "./blueprint.ts";
import { type Definition, define, isDefinition } from "./definition.ts";
import type { Description, NodeDescription, TreeDescription } from "./description.ts";
import { diagnostic, LoadError } from "./diagnostic.ts";
import { checkEntryTypes } from "./entry-types.ts";
import { measure } from "./measure.ts";
import { NodeRecord } from "./node.ts";
import { Problems } from "./problems.ts";
import { openScope, SUBTREE } from "./subtree.ts";
import { didYouMean, listOf } from "./suggest.ts";

/** How a description becomes a blueprint. */
export interface CompileOptions<Nodes extends Definition = Definition> {
  /** The node types that the trees use. Of two with one ID, the later wins. */
  readonly nodes?: readonly Nodes[];
  /** Names for numbers, in scripts and literals. A TypeScript enum will do. */
  readonly enums?: Readonly<Record<string, number | string>>;
  /** The ID of the tree to run, in place of `main_tree_to_execute`. */
  readonly tree?: string;
  /** Gives a definition for a node whose type is not in `nodes`. */
  readonly standIn?: (node: NodeDescription, description: Description) => Definition<unknown> | undefined;
}

/** Holds the place of an unknown node, so that the problems below it are found too. */
const UNKNOWN: Definition = define("Unknown", "control", {});

/** Checks a description and expands its main tree. Throws a `LoadError` with every problem. */
export function compile<Env = unknown>(description: Description, options: CompileOptions = {}): Blueprint<Env> {
  const main = chooseTree(description, options.tree);
  const problems = new Problems();
  if (!measure(description, main, problems)) problems.throwIfAny();

  const definitions = byId(options.nodes ?? []);
  const models = new Map(description.models.filter(({ category }) => category === "SubTree").map((m) => [m.id, m]));
  const enums = Object.entries(options.enums ?? {}).filter(
    (pair): pair is [string, number] => typeof pair[1] === "number",
  );
  const layout = new Layout(new Map(enums));
  const records: NodeRecord[] = [];

  function expand(node: NodeDescription, parent: NodeRecord | undefined, scope: Scope): void {
    const isSubtree = node.category === "SubTree";
    const definition = isSubtree
      ? SUBTREE
      : (definitions.get(node.id) ?? options.standIn?.(node, description) ?? UNKNOWN);
    const record = new NodeRecord(records.length, definition, node, parent, scope, main.id);
    records.push(record);
    if (definition !== UNKNOWN) bindNode(record, problems);
    if (!isSubtree) {
      for (const child of node.children) expand(child, record, scope);
      return;
    }
    const inner = description.trees.get(node.id);
    if (inner !== undefined) expand(inner.root, record, openScope(record, models.get(node.id), problems));
  }
  expand(main.root, undefined, layout.root);

  for (const record of records) {
    if (record.definition !== UNKNOWN) checkShape(record, problems);
    else
      problems.atNode("error", "unknown-node", record, undefined, () =>
        explainUnknown(record.id, definitions, description),
      );
  }
  checkEntryTypes(records, problems);
  problems.throwIfAny();
  return new Blueprint(main.id, records, layout, description, problems.diagnostics);
}

function byId(nodes: readonly Definition[]): Map<string, Definition> {
  const stray = nodes.findIndex((node) => !isDefinition(node));
  if (stray >= 0) {
    const hint = Array.isArray(nodes[stray]) ? " Spread a list: nodes: [...list]." : "";
    throw new TypeError(`"nodes" takes definitions, such as what condition() returns.${hint}`);
  }
  return new Map(nodes.map((node) => [node.id, node]));
}

function chooseTree({ trees, main }: Description, asked: string | undefined): TreeDescription {
  const ids = [...trees.keys()];
  const first = trees.get(ids[0]);
  const own = ids.filter((id) => trees.get(id)?.file === first?.file);
  const id = asked ?? main ?? (own.length === 1 ? own[0] : undefined);
  const tree = id === undefined ? undefined : trees.get(id);
  if (tree !== undefined) return tree;
  const problem =
    id === undefined
      ? "Nothing says which tree to run. Name one, or add main_tree_to_execute to <root>."
      : `There is no tree "${id}".${didYouMean(id, ids)}`;
  const known = ids.length === 0 ? "Add a <BehaviorTree>." : `The trees are ${listOf(ids)}.`;
  throw new LoadError([diagnostic("error", "no-main-tree", first ?? {}, `${problem} ${known}`)]);
}

function explainUnknown(id: string, definitions: Map<string, Definition>, { trees }: Description): string {
  if (trees.has(id)) return `is not a known node, but there is a tree of that ID. Write <SubTree ID="${id}"/>.`;
  return `is not a known node.${didYouMean(id, definitions.keys()) || " Define it, and give its definition to the loader."}`;
}

function checkShape(node: NodeRecord, problems: Problems): void {
  const count = node.description.children.length;
  const { children, check } = node.behavior;
  const usual = node.kind === "decorator" && !node.isSubtree ? 1 : 0;
  const min = node.kind === "control" ? (children?.min ?? 1) : usual;
  const max = node.kind === "control" ? (children?.max ?? Infinity) : usual;
  if (count < min || count > max) {
    problems.atNode("error", "child-count", node, undefined, () => {
      const wanted =
        max === 0 ? "none" : min === max ? `exactly ${min}` : max === Infinity ? `at least ${min}` : `${min} to ${max}`;
      const mend = count < min ? "Add the missing nodes." : max === 0 ? "Move them out." : "Group them in a Sequence.";
      return `has ${count} ${count === 1 ? "child" : "children"}, but takes ${wanted}. ${mend}`;
    });
  } else if (check !== undefined) {
    const literals = node.bindings.filter(({ slot }) => slot < 0).map(({ name, constant }) => [name, constant]);
    const problem = check(Object.fromEntries(literals) as never, count);
    if (problem !== undefined) problems.atNode("error", "bad-literal", node, undefined, () => problem);
  }
}
