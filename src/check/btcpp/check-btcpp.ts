import { Layout } from "../../blackboard/scope.ts";
import { UNKNOWN } from "../../compile/expand.ts";
import { Measurer } from "../../compile/measure.ts";
import { topsOf } from "../../compile/tops.ts";
import { NodeRecord } from "../../engine/node-record.ts";
import type { Description, NodeDescription, TreeDescription } from "../../model/description.ts";
import { type Diagnostic, demote } from "../../model/diagnostic.ts";
import type { Release } from "../../model/release.ts";
import { ownTrees, treesRunBy } from "../../model/walk.ts";
import { CATEGORIES } from "../../xml/elements.ts";
import { checkPresence } from "./absent-nodes.ts";
import { Creation } from "./creation.ts";
import { checkFile } from "./file-rules.ts";
import { checkNode } from "./node-rules.ts";
import { checkAttributes } from "./port-rules.ts";
import { Refusals, type WrittenNode } from "./refusals.ts";
import { type Knowledge, Registry } from "./registry.ts";
import { type Loaded, loadedBy } from "./written-files.ts";

/** What a program does with a file. */
export interface Usage extends Knowledge {
  /** The trees that it may create. */
  readonly offered: readonly TreeDescription[];
  readonly main: TreeDescription | undefined;
  /** Those trees, and all that they run. */
  readonly used: readonly TreeDescription[];
  /** The entries that it sets. */
  readonly given: readonly string[];
  /** The names that it gives to scripts. */
  readonly enums: readonly string[];
}

/** The nodes from `root` down, for their paths. `enter` gives what stands below a SubTree. */
function recordsOf(
  root: NodeDescription,
  treeId: string,
  enter?: (subtree: NodeDescription) => NodeDescription | undefined,
): WrittenNode[] {
  const records: NodeRecord[] = [];
  const scope = new Layout().root;
  function add(node: NodeDescription, parent?: NodeRecord): void {
    const record = new NodeRecord(records.length, UNKNOWN, node, parent, scope, treeId);
    records.push(record);
    for (const child of enter && record.isSubtree ? [enter(node)] : node.children) if (child) add(child, record);
  }
  add(root);
  return records as WrittenNode[];
}

/** A release looks at the form of every tree in a file, and at the rest only in those that it creates. */
function checkWritten(loaded: Loaded, description: Description, created: readonly string[], refusals: Refusals): void {
  const used = new Set<TreeDescription>(treesRunBy(loaded, created));
  for (const file of loaded.files) {
    checkFile(file, refusals);
    for (const tree of file.trees) {
      const isCreated = used.has(tree);
      for (const node of tree.element.children.flatMap((top) => recordsOf(top, tree.id))) {
        checkNode(node, isCreated, refusals);
        const isLookedUp = isCreated || !node.description.category || refusals.release.countsChildrenBy === "type";
        if (isLookedUp && !CATEGORIES.has(node.id)) checkPresence(node, description, refusals);
        if (isCreated) checkAttributes(node, refusals);
      }
    }
  }
}

/** What a release of BehaviorTree.CPP refuses in a file, or always throws on. */
export function refusalsOf(release: Release, description: Description, usage: Usage): Refusals {
  const registry = new Registry(release, usage);
  const refusals = new Refusals(release, registry, new Set([...usage.given, ...usage.enums]));
  const { problems } = refusals;
  const loaded = loadedBy(release, description, usage.used, (id) => registry.mayHave(id));
  const created = [...usage.offered, ...(usage.main ? [usage.main] : [])].map(({ id }) => id);
  checkWritten(loaded, description, created, refusals);
  const measurer = new Measurer(loaded, problems);
  const creation = new Creation(loaded, refusals);
  const enter = (node: NodeDescription) => (measurer.recursive.has(node) ? undefined : loaded.trees.get(node.id)?.root);
  const trees = created.flatMap((id) => loaded.trees.get(id) ?? []);
  const { tops } = topsOf(trees, usage.main && loaded.trees.get(usage.main.id), measurer, problems);
  for (const tree of tops) creation.check(recordsOf(tree.root, tree.id, enter)[0]);
  return refusals;
}

/** Faults that stop any engine before it comes to the nodes. */
const OF_FILES = /^(unreadable-file|bad-(xml|root|encoding)|(missing|recursive)-include|no-main-tree)$/;
/** Tickwood's verdict on these says nothing of another engine. */
const OF_ENGINE = /^((missing|recursive)-subtree|type-conflict|not-checked)$/;

/** A file with more values than this that format 3 misreads was written so on purpose, or for a fork. It gets one warning. */
const FEW_VALUES = 10;

function foldHabits(found: readonly Diagnostic[]): readonly Diagnostic[] {
  const odd = found.filter(({ code }) => code === "format3-value");
  if (odd.length <= FEW_VALUES) return found;
  const [first] = odd;
  const message = `${first.message} Another ${odd.length - 1} values are misread too.`;
  return [...found.filter(({ code }) => code !== first.code), Object.assign(demote(first), { message })];
}

/** A program registers the files that it likes, so those of a library or of an editor's project may be alternatives. */
function isLoadedWith(description: Description, { file }: Diagnostic): boolean {
  const { origin, included = [] } = description;
  return ownTrees(description).length > 0 && [origin?.file, ...included].some((source) => source?.name === file);
}

/** What a release refuses, with what was `found` for Tickwood. Its errors become warnings, unless they are said already. */
export function withRefusals(
  found: readonly Diagnostic[],
  description: Description,
  { problems }: Refusals,
): Diagnostic[] {
  const placeOf = ({ file, line, column }: Diagnostic) => `${file}:${line}:${column}`;
  const refused = new Set(problems.diagnostics.filter(({ severity }) => severity === "error").map(placeOf));
  problems.adopt(
    foldHabits(found).flatMap((each) => {
      if (OF_FILES.test(each.code)) return each;
      if (each.code === "duplicate-tree" && !isLoadedWith(description, each)) return [];
      return OF_ENGINE.test(each.code) || refused.has(placeOf(each)) ? [] : demote(each);
    }),
  );
  return problems.sorted();
}
