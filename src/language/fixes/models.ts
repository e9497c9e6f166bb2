import { referencedKey } from "../../blackboard/scope.ts";
import { groupBy } from "../../model/collections.ts";
import type { NodeModel, PortModel } from "../../model/description.ts";
import { SourceFile } from "../../model/source.ts";
import { setAttributes } from "../../xml/edits/attributes.ts";
import { edited } from "../../xml/edits/changes.ts";
import { deleteChildren } from "../../xml/edits/comments.ts";
import { applyEdits, declareNode, type Edited, editsBetween, type TextEdit } from "../../xml/edits/index.ts";
import { insertChildren } from "../../xml/edits/insertion.ts";
import { carriedAll } from "../../xml/edits/layout.ts";
import { type ChildPlace, childOf, locate } from "../../xml/edits/places.ts";
import { nodesOf, typeOf } from "../../xml/elements.ts";
import { isFromCode } from "../../xml/model-rank.ts";
import { attributeOf, childrenNamed, parseXml, type XmlElement } from "../../xml/parse.ts";
import { readModels } from "../../xml/read-models.ts";
import type { NodeType } from "../language.ts";
import { removeElement } from "./files.ts";
import { likeNodes, namesIn, type Offer, type Rule, rule, type Site, typeAt, typeCalled } from "./rule.ts";

/** The uses do not show a port's direction, so a port that is given a key may also write it. */
function portFromUse(name: string, nodes: readonly XmlElement[]): PortModel {
  const hasKey = nodes.some((node) => referencedKey(attributeOf(node, name) ?? "", name) !== undefined);
  return { name, direction: hasKey ? "inout" : "input" };
}

/** Nothing if some of the nodes have children and others none, since no model fits both. */
function modelFromUse({ id, category, ports }: NodeType, nodes: readonly XmlElement[]): NodeModel | [] {
  const isLeaf = category === "Action" || category === "Condition";
  if (nodes.some(({ children }) => isLeaf !== (children.length === 0))) return [];
  return { id, category, ports: ports.map(({ name }) => portFromUse(name, nodes)) };
}

/** The first may have to make the section, and the rest then all go to its end. */
function declareAll(root: XmlElement, [first, ...rest]: readonly NodeModel[]): TextEdit[] {
  const { name, text } = root.file;
  const between = parseXml(new SourceFile(name, applyEdits(text, declareNode(root, first).edits)));
  const { edits } = edited(rest.flatMap((model) => declareNode(between, model).edits));
  const [only, second] = root.children;
  // BehaviorTree.CPP lets a tree go without an ID only while its file holds nothing else.
  const naming = second || attributeOf(only, "ID") ? [] : setAttributes(root, only, [["ID", "BehaviorTree_0"]]);
  return [...naming, ...editsBetween(text, applyEdits(between.file.text, edits))];
}

function declareUnknown(site: Site): Offer[] {
  const { root, element, types, finding } = site;
  // If the project has C++, a model in a tree file is ignored.
  const hasCode = finding.message.includes("give its C++") && types.some(({ origin }) => origin === "code");
  if (hasCode || finding.severity === "error") return [];
  const uses = groupBy(nodesOf(root), typeOf);
  const models = types.flatMap((type) => {
    const nodes = type.origin === "used" && uses.get(type.id);
    return nodes ? modelFromUse(type, nodes) : [];
  });
  const own = models.filter(({ id }) => id === typeOf(element));
  return [
    ...own.map((model) => ({
      title: `Declare the ${model.category} ${model.id}`,
      edit: () => declareAll(root, [model]),
    })),
    ...(own.length > 0 && models.length > 1
      ? [{ title: `Declare all ${models.length} unknown nodes of the file`, edit: () => declareAll(root, models) }]
      : []),
  ];
}

const modelIn = (root: XmlElement, { id, category }: NodeType) =>
  readModels(root).find((model) => model.id === id && (model.category === "SubTree") === (category === "SubTree"));

/** Adds ports to the model of a node or a tree. A tree may have none yet. */
function extend(root: XmlElement, type: NodeType, added: readonly PortModel[]): Edited {
  const { id, category, ports } = modelIn(root, type) ?? { ...type, ports: [] };
  const missing = added.filter(({ name }) => !ports.some((port) => port.name === name));
  return declareNode(root, { id, category, ports: [...ports, ...missing] });
}

function addToModel(site: Site, name: string): Offer | undefined {
  const type = typeAt(site);
  // A new port in a tree's model would be asked of every SubTree, though the tree does not use it.
  if (type?.origin !== "model") return undefined;
  // A file that includes this one is checked by its own copy of the model.
  const files = [...new Set([site.source, ...site.sources.all()])].filter(({ path, root, isWellFormed }) => {
    const model = (path === type.path || childrenNamed(root, "include").length > 0) && modelIn(root, type);
    return isWellFormed && model && !isFromCode(model);
  });
  const port = portFromUse(name, likeNodes(site));
  return {
    title: `Add the port ${name} to the model of ${type.id}`,
    files,
    edit: (root) => extend(root, type, [port]),
  };
}

/** A main tree's model says in the file what `given` says in `tickwood.json`. */
function declareGiven(site: Site, list: string): Offer | undefined {
  const type = typeCalled(site, attributeOf(site.section, "ID") ?? "", true);
  const ports = namesIn(list).map((name): PortModel => ({ name, direction: "input" }));
  if (type === undefined || ports.length === 0 || !site.finding.message.includes(`> at ${type.id}/`)) return undefined;
  return { title: `Declare that the program gives ${list} to ${type.id}`, edit: (root) => extend(root, type, ports) };
}

function updateModel(site: Site): Offer | undefined {
  const real = typeCalled(site, attributeOf(site.element, "ID") ?? "");
  return real && { title: `Update the model of ${real.id}`, edit: () => declareNode(site.root, real) };
}

function joinSections({ root, element }: Site): Offer {
  const [first] = childrenNamed(root, "TreeNodesModel");
  const second = locate(root, element) as ChildPlace;
  const entries = element.children.map((_, index) => childOf(second, index));
  const move = () => [insertChildren(locate(root, first), first.children.length, carriedAll(entries))];
  return {
    title: "Join the two sections",
    edit: () => edited([...(entries.length > 0 ? move() : []), ...deleteChildren([second])]),
  };
}

export const MODEL_RULES: readonly Rule[] = [
  rule("unknown-node", /ports are not checked/, declareUnknown),
  rule("model-port", /sets "(.+?)", a port that its model lacks/, addToModel),
  rule("unknown-port", /unknown port "(.+?)".* is out of date, correct the model/, addToModel),
  rule("unwritten-key", /reads "(\S+)", which nothing in the tree writes/, declareGiven),
  rule("unwritten-key", /tree writes: (.+)\. If the program sets them/, declareGiven),
  rule("stale-model", /Update or remove it/, updateModel),
  rule("stale-model", /Update or remove it/, (site) => removeElement(site, "Remove the stale model")),
  rule("bad-model", /Join the two/, joinSections),
];
