import { referencedKey } from "../../blackboard/scope.ts";
import type { NodeModel, PortModel } from "../../model/description.ts";
import { SourceFile } from "../../model/source.ts";
import { edited } from "../../xml/edits/changes.ts";
import { deleteChildren } from "../../xml/edits/comments.ts";
import { applyEdits, declareNode, editsBetween, type TextEdit } from "../../xml/edits/index.ts";
import { insertChildren } from "../../xml/edits/insertion.ts";
import { carriedAll } from "../../xml/edits/layout.ts";
import { type ChildPlace, childOf, locate } from "../../xml/edits/places.ts";
import { nodesOf, typeOf } from "../../xml/elements.ts";
import { isFromCode } from "../../xml/model-rank.ts";
import { attributeOf, childrenNamed, parseXml, type XmlElement } from "../../xml/parse.ts";
import { readModels } from "../../xml/read-models.ts";
import { isSubtreeTag } from "../assist/written-types.ts";
import type { NodeType } from "../language.ts";
import { groupBy } from "../symbols/group-by.ts";
import { removeElement } from "./files.ts";
import { idOf, likeNodes, namesIn, type Offer, type Rule, rule, type Site, typeAt, typeCalled } from "./rule.ts";

/** A port that is given a key may write it, for all that its uses show. */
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
  return editsBetween(text, applyEdits(between.file.text, edits));
}

function declareUnknown(site: Site): Offer[] {
  const { root, element, types, finding } = site;
  // Beside the C++, a model in a tree file counts for nothing.
  const hasCode = finding.message.includes("--cpp") && types.some(({ origin }) => origin === "code");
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
      edit: () => declareNode(root, model),
    })),
    ...(own.length > 0 && models.length > 1
      ? [{ title: `Declare all ${models.length} unknown nodes of the file`, edit: () => declareAll(root, models) }]
      : []),
  ];
}

/** Adds ports to the model of a node or a tree. A tree may have none yet. */
function extendModel({ sources }: Site, type: NodeType | undefined, title: string, added: PortModel[]): Offer | false {
  const source = type?.path === undefined || type.origin === "code" ? undefined : sources.at(type.path);
  if (type === undefined || !source?.isWellFormed || added.length === 0) return false;
  const { id, category } = type;
  const model = readModels(source.root).find((each) => each.id === id && each.category === category);
  if (model ? isFromCode(model) : category !== "SubTree") return false;
  const ports = [...(model?.ports ?? []), ...added];
  return { title, path: source.path, edit: () => declareNode(source.root, { id, category, ports }) };
}

function addToModel(site: Site, name: string): Offer | false {
  const title = `Add the port ${name} to the model of ${idOf(site.element)}`;
  // A tree's model with a new port would ask every SubTree for it, though the tree does not use it.
  return (
    !isSubtreeTag(site.element.tag) && extendModel(site, typeAt(site), title, [portFromUse(name, likeNodes(site))])
  );
}

/** A main tree's model says in the file what `--given` says. */
function declareGiven(site: Site, list: string): Offer | false {
  const id = attributeOf(site.section, "ID") ?? "";
  const ports = namesIn(list).map((name): PortModel => ({ name, direction: "input" }));
  const isMain = site.finding.message.includes(`> at ${id}/`);
  return isMain && extendModel(site, typeCalled(site, id, true), `Declare that the program gives ${id} ${list}`, ports);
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
  rule("unknown-port", /unknown port "(.+?)".* is stale, mend that/, addToModel),
  rule("unwritten-key", /say so with --given (\S+)\.$/, declareGiven),
  rule("unwritten-key", /tree writes: (.+)\. If the program sets them/, declareGiven),
  rule("stale-model", /Update or remove it/, updateModel),
  rule("stale-model", /Update or remove it/, (site) => removeElement(site, "Remove the stale model")),
  rule("bad-model", /Join the two/, joinSections),
];
