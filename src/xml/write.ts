import { formatAny } from "../blackboard/port-type.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { CATEGORIES as CATEGORY_OF, type Definition } from "../define/definition.ts";
import type { Attribute, Description, NodeDescription, TreeDescription } from "../model/description.ts";
import { descend, subtreesOf } from "../model/walk.ts";
import { CATEGORIES } from "./elements.ts";
import { isXmlName, type Markup, markup, writeDocument } from "./markup.ts";
import { formatValue, modelsMarkup } from "./write-models.ts";

/** The main tree, the others of its file, and all that they run. */
function treesToWrite({ trees, origin }: Description, main: string): TreeDescription[] {
  const ids = new Set([main]);
  for (const { id, file } of trees.values()) if (file === origin?.file) ids.add(id);
  // A set visits what is added while it is being walked.
  for (const id of ids) {
    const tree = trees.get(id);
    for (const inner of tree ? subtreesOf(tree) : []) ids.add(inner);
  }
  return [...trees.values()].filter(({ id }) => ids.has(id));
}

function attributeText(id: string, { name, value }: Attribute, definition: Definition | undefined): [string, string] {
  if (/^$|[\s<>"'=&/]/.test(name) || typeof value === "function") {
    throw new TypeError(
      `"${name}" of ${id} cannot be written as XML. Pass it through the blackboard, under a plain name.`,
    );
  }
  const isPort = definition !== undefined && Object.hasOwn(definition.ports, name);
  return [name, isPort ? formatValue(value, definition.ports[name]) : formatAny(value)];
}

/**
 * A format 4 file that loads as the same blueprint. It holds the included trees too, and the models of the nodes that it
 * uses. Attributes keep their order; comments are not kept.
 */
export function toXml({ id: main, description, nodes }: Blueprint<never>): string {
  const definitions = new Map(nodes.map((node) => [node.description, node.definition]));
  function nodeMarkup(node: NodeDescription): Markup {
    const { id, children } = node;
    const definition = definitions.get(node);
    const fitsTag = isXmlName(id) && !CATEGORIES.has(id);
    const category = node.category ?? (fitsTag || !definition ? undefined : CATEGORY_OF[definition.kind]);
    const attributes = node.attributes.map((attribute) => attributeText(id, attribute, definition));
    return {
      tag: category ?? id,
      attributes: category ? [["ID", id], ...attributes] : attributes,
      content: children.map(nodeMarkup),
    };
  }
  const trees = treesToWrite(description, main);
  const used = new Set(trees.flatMap(({ id, root }) => [id, ...descend(root).map((node) => node.id)]));
  const models = description.models.filter(({ id }) => used.has(id));
  const sections = trees.map(({ id, root }) => markup("BehaviorTree", { ID: id }, [nodeMarkup(root)]));
  if (models.length > 0) sections.push(modelsMarkup(models));
  return writeDocument(markup("root", { BTCPP_format: "4", main_tree_to_execute: main }, sections));
}
