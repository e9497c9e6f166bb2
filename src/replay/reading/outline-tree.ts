import type { Blueprint } from "../../compile/blueprint.ts";
import { type CompileOptions, compile } from "../../compile/compile.ts";
import type { Definition } from "../../define/definition.ts";
import type { NodeDescription, NodeModel, TreeDescription } from "../../model/description.ts";
import type { Outline, OutlineNode } from "../../observe/outline.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { givenPorts } from "../../stand-ins/undefined-nodes.ts";
import { builtinOf } from "../../xml/builtins.ts";

/** Whether a definition can run a node as its log describes it. If not, the program had another node of that name. */
function fits(node: NodeDescription, { kind, ports }: Definition): boolean {
  const isParent = kind === "control" || kind === "decorator";
  return isParent === node.children.length > 0 && givenPorts(node).every((name) => Object.hasOwn(ports, name));
}

/**
 * The tree that a log describes. A parent has its definition if one is known, and all else is a stand-in.
 * BehaviorTree.CPP does not log `_autoremap`, so that is taken from `like`, another version of the tree.
 */
export function treeOfOutline(
  { id: main, nodes, models }: Outline,
  options: Pick<CompileOptions, "nodes" | "enums">,
  like?: Outline,
): Blueprint {
  const children: OutlineNode[][] = [[], ...nodes.map(() => [])];
  for (const node of nodes) children[node.parent].push(node);
  const trees = new Map<string, TreeDescription>();

  function autoremapOf({ id, name, category, attributes }: OutlineNode): OutlineNode["attributes"] {
    if (category !== "SubTree" || attributes.some(([key]) => key === "_autoremap")) return [];
    const twin = like?.nodes.find((other) => other.id === id && other.name === name);
    return twin?.attributes.filter(([key]) => key === "_autoremap") ?? [];
  }

  function describe(node: OutlineNode): NodeDescription {
    const { uid, id, name, category } = node;
    const pairs = [...(name === id ? [] : [["name", name]]), ...node.attributes, ...autoremapOf(node)];
    const attributes = pairs.map(([key, value]) => ({ name: key, value }));
    const below = children[uid].map(describe);
    if (category === "SubTree") trees.set(id, { id, root: below[0] });
    const isTrusted = category === "SubTree" || below.length === 0;
    return {
      id,
      category: isTrusted ? category : undefined,
      attributes,
      children: category === "SubTree" ? [] : below,
    };
  }

  trees.set(main, { id: main, root: describe(nodes[0]) });
  const categories = new Map(nodes.map(({ id, category }) => [id, category]));
  const leafModels = models
    .map((model) => ({ ...model, category: categories.get(model.id) }) as NodeModel)
    .filter(({ category }) => category === "Action" || category === "Condition");
  const known = new Map(options.nodes?.map((node) => [node.id, node]));
  function find(node: NodeDescription): Definition | undefined {
    const definition = (node.children.length > 0 && known.get(node.id)) || builtinOf(node.id, node);
    return definition && fits(node, definition) ? definition : undefined;
  }
  const { standIn } = new StandIns();
  return compile({ trees, main, models: leafModels }, { enums: options.enums, standIn }, { ids: [], find });
}
