import type { Description, NodeCategory, NodeDescription, TreeDescription } from "../core/description.ts";
import { refuse } from "../core/diagnostic.ts";
import { SourceFile } from "../core/source.ts";
import { attributeOf, parseXml, type XmlElement } from "./parse.ts";
import { CATEGORIES, readModels } from "./read-models.ts";

function readNode(element: XmlElement): NodeDescription {
  const { tag, file, offset } = element;
  const children = element.children.map(readNode);
  if (!CATEGORIES.has(tag))
    return { id: tag, category: undefined, attributes: element.attributes, children, file, offset };
  const id = attributeOf(element, "ID") ?? refuse("missing-id", element, `<${tag}> needs an ID.`);
  const attributes = element.attributes.filter(({ name }) => name !== "ID");
  return { id, category: tag as NodeCategory, attributes, children, file, offset };
}

/** The trees in an XML text, as plain data. Throws a `LoadError`. */
export function readXml(text: string, options: { file?: string } = {}): Description {
  const root = parseXml(new SourceFile(options.file ?? "<xml>", text));
  const trees = new Map<string, TreeDescription>();
  for (const element of root.children.filter(({ tag }) => tag === "BehaviorTree")) {
    const id = attributeOf(element, "ID") ?? "MainTree";
    if (element.children.length !== 1) refuse("child-count", element, "<BehaviorTree> needs exactly one child.");
    trees.set(id, { id, root: readNode(element.children[0]), file: element.file, offset: element.offset });
  }
  const main = attributeOf(root, "main_tree_to_execute") ?? (trees.size === 1 ? [...trees.keys()][0] : undefined);
  return { trees, main, models: root.children.filter(({ tag }) => tag === "TreeNodesModel").flatMap(readModels) };
}
