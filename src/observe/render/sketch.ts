import { compile } from "../../compile/compile.ts";
import { Measurer } from "../../compile/measure.ts";
import { Problems } from "../../compile/problems.ts";
import { CATEGORIES, type Definition } from "../../define/definition.ts";
import type { Description, NodeCategory, NodeDescription, TreeDescription } from "../../model/description.ts";
import { nameOf } from "../../model/description.ts";
import { type Diagnostic, demote } from "../../model/diagnostic.ts";
import { mainCandidates } from "../../model/walk.ts";
import type { Outline, OutlineNode } from "../outline.ts";

/** A tree as it is written, and what keeps the picture from being whole. */
export interface Sketch {
  readonly outline: Outline;
  readonly warnings: readonly Diagnostic[];
}

/** Where a file names no main tree: one that has each tree that it could mean below its root. */
function allTrees(description: Description): TreeDescription | undefined {
  const children = mainCandidates(description).map((id): NodeDescription => {
    const { file, offset } = description.trees.get(id) as TreeDescription;
    return { id, category: "SubTree", attributes: [], children: [], file, offset };
  });
  const id = description.origin?.file?.name.replace(/^.*[/\\]/, "") ?? "Trees";
  return children.length > 0 ? { id, root: { id, category: "Control", attributes: [], children } } : undefined;
}

/**
 * The outline of a tree that need not load: its nodes may be unknown, its ports wrong and its subtrees missing.
 * With no `tree` and no main one, it has them all.
 * `known` only tells conditions from actions. Throws a `LoadError` if there is no such tree, or it is past a limit.
 */
export function sketch(description: Description, known: readonly Definition[], tree?: string): Sketch {
  const { trees, models } = description;
  // Where there is no such tree, the compiler says so.
  const main =
    trees.get(tree ?? description.main ?? "") ??
    (tree === undefined ? allTrees(description) : undefined) ??
    (trees.get(compile(description, { tree }).id) as TreeDescription);
  const problems = new Problems();
  const measurer = new Measurer(description, problems);
  if (measurer.count(main) === undefined) problems.throwIfAny();

  const categories = new Map<string, NodeCategory>([
    ...known.map(({ id, kind }) => [id, CATEGORIES[kind]] as const),
    ...models.filter(({ category }) => category !== "SubTree").map(({ id, category }) => [id, category] as const),
  ]);
  const nodes: OutlineNode[] = [];
  function add(node: NodeDescription, parent: number): void {
    const { id, children, file, offset = 0 } = node;
    const byShape = children.length === 0 ? "Action" : children.length === 1 ? "Decorator" : "Control";
    const category = node.category ?? categories.get(id) ?? byShape;
    const attributes = node.attributes
      .filter(({ name }) => name !== "name")
      .map(({ name, value }) => [name, String(value)] as const);
    const source = file && { ...file.position(offset), text: "" };
    const uid = nodes.length + 1;
    nodes.push({ uid, parent, id, name: nameOf(node), category, attributes, scope: "", source });
    const inner = category === "SubTree" && !measurer.recursive.has(node) ? trees.get(id)?.root : undefined;
    for (const child of inner === undefined ? children : [inner]) add(child, uid);
  }
  add(main.root, 0);
  const warnings = [...(description.diagnostics ?? []), ...problems.diagnostics].map(demote);
  return { outline: { id: main.id, nodes, models: [] }, warnings };
}
