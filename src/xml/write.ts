import type { Blueprint } from "../compile/blueprint.ts";
import { CATEGORIES as CATEGORY_OF, type Definition } from "../define/definition.ts";
import { addTo } from "../model/collections.ts";
import type { Attribute, Description, NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { descend, ownTrees, treesRunBy } from "../model/walk.ts";
import { extraNodes } from "../nodes/index.ts";
import { builtinOf } from "./builtins.ts";
import { type Markup, markup, writeDocument } from "./markup.ts";
import type { XmlElement } from "./parse.ts";
import { fitsTag, omittedPorts, toFormat4 } from "./to-format4.ts";
import { formatValue, modelOf, modelsMarkup } from "./write-models.ts";

type Definitions = ReadonlyMap<NodeDescription, Definition>;

/** The main tree, the others of its file, and all that they run. */
function treesToWrite(description: Description, main: string): TreeDescription[] {
  const used = new Set(treesRunBy(description, [main, ...ownTrees(description).map(({ id }) => id)]));
  return [...description.trees.values()].filter((tree) => used.has(tree));
}

function attributeText(id: string, { name, value }: Attribute, definition: Definition | undefined): [string, string] {
  if (/^$|[\s<>"'=&/]/.test(name) || typeof value === "function") {
    throw new TypeError(
      `"${name}" of ${id} cannot be written as XML. Pass it through the blackboard, under a plain name.`,
    );
  }
  const isPort = definition !== undefined && Object.hasOwn(definition.ports, name);
  return [name, formatValue(id, name, value, isPort ? definition.ports[name] : undefined)];
}

/** An element that has no place in a text. */
function element(tag: string, attributes: readonly [string, string][], children: XmlElement[]): XmlElement {
  return { tag, attributes: attributes.map(([name, value]) => ({ name, value })), children } as never;
}

function elementOf(
  node: NodeDescription,
  definitions: Definitions,
  made: Map<XmlElement, NodeDescription>,
): XmlElement {
  const { id, format, counterpart } = node;
  const definition = definitions.get(node);
  const category = node.category ?? (fitsTag(id) || !definition ? undefined : CATEGORY_OF[definition.kind]);
  const attributes = node.attributes.map((attribute) => attributeText(id, attribute, definition));
  const children = node.children.map((child) => elementOf(child, definitions, made));
  const result = element(category ?? id, category ? [["ID", id], ...attributes] : attributes, children);
  for (const [index, { key }] of node.attributes.entries()) result.attributes[category ? index + 1 : index].key = key;
  made.set(result, node);
  return Object.assign(result, { format, counterpart: structuredClone(counterpart) });
}

/** A node that lost its tag, as `<Condition ID>` under a ReactiveSequence does, needs a model to say what it is. */
function modelsForShortened(made: ReadonlyMap<XmlElement, NodeDescription>, definitions: Definitions): NodeModel[] {
  const models = new Map<string, NodeModel>();
  for (const [{ tag }, node] of made) {
    const definition = definitions.get(node);
    if (!definition || !node.category || tag === node.category || builtinOf(node.id, node) === definition) continue;
    const model = modelOf(definition);
    const ports = new Map([...(models.get(node.id)?.ports ?? []), ...model.ports].map((port) => [port.name, port]));
    models.set(node.id, { ...model, ports: [...ports.values()] });
  }
  return [...models.values()];
}

/**
 * A format 4 file that loads as a blueprint that does the same. It holds the included trees too, and the models of the
 * nodes that it uses. Attributes keep their order; comments are not kept. Where BehaviorTree.CPP 4 would refuse a node
 * or run it differently, a comment says so.
 */
export function toXml({ id: main, description, nodes }: Blueprint<never>): string {
  const definitions = new Map(nodes.map((node) => [node.description, node.definition]));
  const trees = treesToWrite(description, main);
  const made = new Map<XmlElement, NodeDescription>();
  const sections = trees.map(({ id, root }) =>
    element("BehaviorTree", [["ID", id]], [elementOf(root, definitions, made)]),
  );
  const comments = new Map<XmlElement, string[]>();
  const surroundings = {
    definitions: [...definitions].flatMap(([node, each]) => (builtinOf(node.id, node) ? [] : each)),
    models: description.models,
  };
  for (const { element, message } of toFormat4(sections, surroundings)) addTo(comments, element, message);
  for (const [element, node] of made) {
    if (extraNodes.includes(definitions.get(node) as never))
      comments.set(element, [`BehaviorTree.CPP has no ${node.id}.`]);
  }

  const used = new Set(trees.flatMap(({ id, root }) => [id, ...descend(root).map((node) => node.id)]));
  const declared = trees.flatMap(({ id, ports }): NodeModel[] =>
    ports ? [{ ...modelOf({ id, kind: "decorator", ports }), category: "SubTree" }] : [],
  );
  const given = [...description.models.filter(({ id }) => used.has(id)), ...declared];
  const omitted = new Set([...omittedPorts([...made.keys()], given).values()].flat());
  const modelled = new Set(given.map(({ id }) => id));
  const models = [
    ...given.map((model) => ({ ...model, ports: model.ports.filter((port) => !omitted.has(port)) })),
    ...modelsForShortened(made, definitions).filter(({ id }) => !modelled.has(id)),
  ];
  const markupOf = (each: XmlElement): Markup => ({
    tag: each.tag,
    attributes: each.attributes.map(({ name, value }) => [name, value]),
    content: each.children.map(markupOf),
    comments: comments.get(each),
  });
  const content = [...sections.map(markupOf), ...(models.length > 0 ? [modelsMarkup(models)] : [])];
  return writeDocument(markup("root", { BTCPP_format: "4", main_tree_to_execute: main }, content));
}
