import type { Span } from "../../model/text-edit.ts";
import { MAIN_TREE } from "../../xml/elements.ts";
import { attributeOf, findAttribute } from "../../xml/parse.ts";
import type { Reference } from "../language.ts";
import type { Source } from "../sources.ts";
import { type Key, type KeySet, namesOf, usesOfKey } from "./entries.ts";
import { attributeSpans, defaultedKeys, defaultsOf, idSpans, type Meaning } from "./mentions.ts";
import type { Project } from "./project.ts";
import { nameSpan, placeAt, valueSpan } from "./spans.ts";
import { type Model, type Node, portsOf, type Tree } from "./trees.ts";

function inNode({ tree, element, id }: Node, span: Span, role: Reference["role"], attribute?: string): Reference {
  const node = { name: attributeOf(element, "name") || id, offset: element.offset };
  return { ...placeAt(tree.source, span), role, tree: tree.id, node, ...(attribute && { attribute }) };
}

const declaration = (source: Source, span: Span): Reference => ({ ...placeAt(source, span), role: "declares" });

function ofIds(models: readonly Model[], nodes: readonly Node[]): Reference[] {
  return [
    ...models.flatMap(({ source, element }) => attributeSpans(element, "ID").map((span) => declaration(source, span))),
    ...nodes.flatMap((node) => idSpans(node).map((span) => inNode(node, span, "uses"))),
  ];
}

export function ofModelPorts(models: readonly Model[], wanted: string): Reference[] {
  return models.flatMap((model) =>
    portsOf(model).flatMap(({ port, name }) =>
      name.value === wanted ? declaration(model.source, valueSpan(port, name)) : [],
    ),
  );
}

/** A tree's own `ID` comes first. If there is no such tree, these are the places that name it. */
function ofTree(project: Project, id: string, tree: Tree | undefined): Reference[] {
  const isMeant = (source: Source) => project.treeMeant(id, source) === tree;
  const mains = project.sources.all().filter((source) => attributeOf(source.root, MAIN_TREE) === id && isMeant(source));
  return [
    ...(tree
      ? attributeSpans(tree.element, "ID").map((span) => ({ ...declaration(tree.source, span), tree: id }))
      : []),
    ...mains.flatMap((source) =>
      attributeSpans(source.root, MAIN_TREE).map((span) => ({
        ...placeAt(source, span),
        role: "uses" as const,
        attribute: MAIN_TREE,
      })),
    ),
    ...ofIds(
      project.modelsCalled(id).filter(({ isSubtree, source }) => isSubtree && isMeant(source)),
      project.nodesCalled(id).filter((node) => node.isSubtree && project.calleeOf(node) === tree),
    ),
  ];
}

function ofType(project: Project, id: string, port: string | undefined): Reference[] {
  const models = project.modelsCalled(id).filter(({ isSubtree }) => !isSubtree);
  const nodes = project.nodesCalled(id).filter(({ isSubtree }) => !isSubtree);
  if (port === undefined) return ofIds(models, nodes);
  const given = nodes.flatMap((node) => {
    const attribute = findAttribute(node.element, port);
    return attribute ? inNode(node, nameSpan(attribute), "uses", port) : [];
  });
  return [...ofModelPorts(models, port), ...given];
}

/** The ports through which SubTrees give a key one of these entries, or a literal. */
function ofArguments(project: Project, { tree, name }: Key, names: KeySet, isAsked: boolean): Reference[] {
  return project.callsTo(tree).flatMap(({ node, arguments: given }) => {
    const { span, use } = given.get(name) ?? {};
    const counts = use ? names.has({ tree: node.tree, name: use.key }) : isAsked;
    return span && counts ? inNode(node, span, use ? "passes" : "writes", name) : [];
  });
}

function ofKeys(project: Project, keys: readonly Key[]): Reference[] {
  const { outer, all } = namesOf(project, keys);
  const uses = [...all].flatMap((key) => usesOfKey(project, key));
  const defaulted = new Set(uses.flatMap(({ form, node }) => (form === "default" ? node.id : [])));
  const defaults = [...defaulted].flatMap(project.modelsCalled).flatMap((model) =>
    defaultsOf(model)
      .filter(({ port }) => defaultedKeys(project, model, port).some((key) => all.has(key)))
      .map((span) => declaration(model.source, span)),
  );
  return [
    ...uses.map((use) => inNode(use.node, use, use.role, use.port)),
    ...[...all].flatMap((key) => [
      ...ofArguments(project, key, all, outer.has(key)),
      ...ofModelPorts(project.modelsOf(key.tree), key.name),
    ]),
    ...defaults,
  ];
}

export function referencesTo(project: Project, meaning: Meaning): Reference[] {
  if (meaning.is === "key") return ofKeys(project, meaning.keys);
  return meaning.is === "tree" ? ofTree(project, meaning.id, meaning.tree) : ofType(project, meaning.id, meaning.port);
}
