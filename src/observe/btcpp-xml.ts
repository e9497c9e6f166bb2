// BehaviorTree.CPP's logs and protocol carry a tree as XML with one <BehaviorTree> for each subtree instance, in
// depth-first order, and a `_uid` on every node.

import { parseBoolean } from "../blackboard/literals.ts";
import { Layout, referencedKey, Scope } from "../blackboard/scope.ts";
import type { NodeCategory } from "../model/description.ts";
import { refuse } from "../model/diagnostic.ts";
import { MAX_DEPTH } from "../model/limits.ts";
import { SourceFile } from "../model/source.ts";
import { CATEGORIES, typeOf } from "../xml/elements.ts";
import { isXmlName, type Markup, markup, writeDocument } from "../xml/markup.ts";
import { attributeOf, childrenNamed, parseXml, type XmlElement } from "../xml/parse.ts";
import { readModels } from "../xml/read-models.ts";
import { modelsMarkup } from "../xml/write-models.ts";
import type { Outline, OutlineNode } from "./outline.ts";

const METADATA: readonly string[] = ["ID", "name", "_uid", "_fullpath"];

/** The main tree, or one instance of a subtree. */
export interface Instance {
  readonly id: string;
  readonly scope: string;
  /** In depth-first order, without those of its own subtrees. */
  readonly nodes: OutlineNode[];
}

export function instancesOf({ id, nodes }: Outline): Instance[] {
  const instances: Instance[] = [];
  const owners: Instance[] = [];
  for (const node of nodes) {
    const parent: OutlineNode | undefined = nodes[node.parent - 1];
    const isRoot = parent === undefined || parent.category === "SubTree";
    if (isRoot) instances.push({ id: parent?.id ?? id, scope: node.scope, nodes: [] });
    owners[node.uid] = isRoot ? instances[instances.length - 1] : owners[node.parent];
    owners[node.uid].nodes.push(node);
  }
  return instances;
}

/** What the Groot2 protocol calls an instance's blackboard. */
export function blackboardName({ id, scope }: Instance): string {
  return scope === "" ? id : scope;
}

function nodeMarkup(node: OutlineNode, children: readonly OutlineNode[][]): Markup {
  const { uid, id, name, category } = node;
  const own = node.attributes.filter(([key]) => isXmlName(key) && !METADATA.includes(key));
  const rest = { _uid: String(uid), ...Object.fromEntries(own) };
  if (category === "SubTree") return markup(category, { ID: id, _fullpath: children[uid][0].scope, ...rest });
  const below = children[uid].map((child) => nodeMarkup(child, children));
  const isTag = isXmlName(id) && !CATEGORIES.has(id);
  return isTag ? markup(id, { name, ...rest }, below) : markup(category, { ID: id, name, ...rest }, below);
}

/** An outline as BehaviorTree.CPP would send it, down to its indentation. */
export function toBtcppXml(outline: Outline): string {
  const children: OutlineNode[][] = [[], ...outline.nodes.map(() => [])];
  const categories = new Map<string, NodeCategory>();
  for (const node of outline.nodes) {
    children[node.parent].push(node);
    if (node.category !== "SubTree") categories.set(node.id, node.category);
  }
  const trees = instancesOf(outline).map(({ id, scope, nodes }) =>
    markup("BehaviorTree", { ID: id, _fullpath: scope }, [nodeMarkup(nodes[0], children)]),
  );
  const models = outline.models
    .map((model) => ({ ...model, category: categories.get(model.id) as NodeCategory }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const xml = writeDocument(markup("root", { BTCPP_format: "4" }, [...trees, modelsMarkup(models)]));
  return xml
    .slice(xml.indexOf("<root"))
    .replace(/\n( +)/g, "\n$1$1")
    .replaceAll("'", "&apos;");
}

/** A tree that BehaviorTree.CPP described. */
export interface BtcppTree {
  readonly outline: Outline;
  /** The `_uid` by which its logs and messages name each node of the outline. */
  readonly wireUids: readonly number[];
}

function innerScope(outer: Scope, label: string, attributes: OutlineNode["attributes"]): Scope {
  const autoremap = attributes.some(([name, text]) => name === "_autoremap" && parseBoolean(text));
  const scope = new Scope(outer.layout, outer, label, autoremap);
  for (const [name, text] of attributes) {
    const key = referencedKey(text, name);
    if (key === undefined) scope.define(name, text);
    else scope.remap(name, key);
  }
  return scope;
}

/** Whether a subtree's blackboard has an entry of its own. The XML leaves `_autoremap` out, so only this can tell. */
type Ownership = (scope: string, key: string) => boolean;

function entriesOf(attributes: OutlineNode["attributes"], scope: Scope, owns: Ownership): OutlineNode["entries"] {
  const entries = attributes.flatMap(([port, text]) => {
    const key = referencedKey(text, port);
    if (key === undefined) return [];
    let address = scope.locate(key);
    while (address.scope.parent !== undefined && !owns(address.scope.path, address.key)) {
      address = address.scope.parent.locate(address.key);
    }
    return { port, scope: address.scope.path, key: address.key };
  });
  return entries.length > 0 ? entries : undefined;
}

/** Reads the XML in a log or a reply of BehaviorTree.CPP. */
export function fromBtcppXml(xml: string, owns: Ownership = () => true): BtcppTree {
  const root = parseXml(new SourceFile("its tree", xml));
  const trees = childrenNamed(root, "BehaviorTree");
  const models = new Map(readModels(root).map((model) => [model.id, model]));
  const nodes: OutlineNode[] = [];
  const wireUids: number[] = [];
  let treesTaken = 0;

  function nextTree(asker: XmlElement): XmlElement {
    const tree: XmlElement | undefined = trees[treesTaken++];
    if (tree?.children.length !== 1) refuse("bad-xml", asker, `<${asker.tag}> has no <BehaviorTree> with one root.`);
    return tree;
  }

  function visit(at: XmlElement, parent: number, scope: Scope, depth: number): void {
    if (depth > MAX_DEPTH) refuse("too-deep", at, `It is nested more than ${MAX_DEPTH} deep, which is the limit.`);
    const wireUid = Number(attributeOf(at, "_uid"));
    if (!Number.isInteger(wireUid)) refuse("bad-xml", at, `<${at.tag}> has no _uid.`);
    const uid = wireUids.push(wireUid);
    const inner = at.tag === "SubTree" ? nextTree(at) : undefined;
    const id = inner === undefined ? typeOf(at) : (attributeOf(at, "ID") ?? at.tag);
    const path = inner && (attributeOf(inner, "_fullpath") ?? `${id}::${wireUid}`);
    // A SubTree's name is only in its path.
    const label = path?.slice(scope.path === "" ? 0 : scope.path.length + 1);
    const name = attributeOf(at, "name") || (label === `${id}::${wireUid}` ? id : label) || id;
    const guess: NodeCategory = at.children.length === 0 ? "Action" : "Control";
    const category = inner === undefined ? (models.get(id)?.category ?? guess) : "SubTree";
    const attributes = at.attributes.filter((a) => !METADATA.includes(a.name)).map((a) => [a.name, a.value] as const);
    const entries = entriesOf(attributes, scope, owns);
    nodes.push({ uid, parent, id, name, category, attributes, scope: scope.path, entries });
    const below = label === undefined ? scope : innerScope(scope, label, attributes);
    for (const child of (inner ?? at).children) visit(child, uid, below, depth + 1);
  }

  const main = nextTree(root);
  visit(main.children[0], 0, new Layout().root, 1);
  const used = new Set(nodes.map(({ id }) => id));
  const usedModels = [...models.values()]
    .filter(({ id }) => used.has(id))
    .map(({ id, ports }) => ({ id, ports: ports.map(({ file: _file, offset: _offset, ...port }) => port) }));
  return { outline: { id: attributeOf(main, "ID") ?? "", nodes, models: usedModels }, wireUids };
}
