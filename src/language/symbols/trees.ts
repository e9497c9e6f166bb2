// What a file holds, as far as that depends on no other file.

import { groupBy, oncePer } from "../../model/collections.ts";
import { isSubtreeTag, modelElementsOf, nodesBelow, takesId, treeIdsOf, typeOf } from "../../xml/elements.ts";
import { rename } from "../../xml/format3/old-names.ts";
import { upgradeFormat3 } from "../../xml/format3/upgrade.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import type { Source } from "../sources.ts";

export interface Tree {
  readonly source: Source;
  readonly element: XmlElement;
  readonly id: string;
  /** In the file's order. */
  readonly nodes: readonly Node[];
  /** Those of them that run a tree. */
  readonly subtrees: readonly Node[];
}

export interface Node {
  readonly tree: Tree;
  /** As it is written. */
  readonly element: XmlElement;
  /** As the loader takes it: its keys and remappings in the terms of format 4. Attributes keep their offsets. */
  readonly meant: XmlElement;
  /** Its type, or the tree that it runs. */
  readonly id: string;
  readonly isSubtree: boolean;
}

/** An entry of a `<TreeNodesModel>`. */
export interface Model {
  readonly source: Source;
  readonly element: XmlElement;
  readonly id: string;
  readonly isSubtree: boolean;
}

export interface Contents {
  readonly trees: readonly Tree[];
  /** By ID. */
  readonly nodes: ReadonlyMap<string, readonly Node[]>;
  readonly models: ReadonlyMap<string, readonly Model[]>;
}

function copyOf(element: XmlElement, copies: Map<XmlElement, XmlElement>): XmlElement {
  const attributes = element.attributes.map((attribute) => ({ ...attribute }));
  const copy = { ...element, attributes, children: element.children.map((child) => copyOf(child, copies)) };
  copies.set(element, copy);
  return copy;
}

function readTree(source: Source, element: XmlElement, id: string, copies: Map<XmlElement, XmlElement>): Tree {
  const nodes: Node[] = [];
  const subtrees: Node[] = [];
  const tree = { source, element, id, nodes, subtrees };
  for (const written of nodesBelow(element)) {
    if (written.tag === "remap") continue;
    if (source.format === 4 && isSubtreeTag(written.tag)) rename(copyOf(written, copies));
    const meant = copies.get(written) ?? written;
    const isSubtree = meant.tag === "SubTree";
    const node = { tree, element: written, meant, isSubtree, id: isSubtree ? idOf(meant) : typeOf(written) };
    nodes.push(node);
    if (isSubtree) subtrees.push(node);
  }
  return tree;
}

const idOf = (element: XmlElement) => attributeOf(element, "ID") ?? "";

function read(source: Source): Contents {
  const { root, format } = source;
  const copies = new Map<XmlElement, XmlElement>();
  if (format === 3) upgradeFormat3(copyOf(root, copies));
  const trees = [...treeIdsOf(root)].map(([element, id]) => readTree(source, element, id, copies));
  const models = modelElementsOf(root)
    .filter(({ tag }) => takesId(tag))
    .map((element) => ({ source, element, id: idOf(element), isSubtree: isSubtreeTag(element.tag) }));
  const nodes = trees.flatMap((tree) => tree.nodes);
  return { trees, nodes: groupBy(nodes, ({ id }) => id), models: groupBy(models, ({ id }) => id) };
}

export const contentsOf = oncePer(read);

export function treeOf(source: Source, element: XmlElement): Tree | undefined {
  return contentsOf(source).trees.find((tree) => tree.element === element);
}

/** The node whose `<` is at `offset`. */
export function nodeAt(source: Source, offset: number): Node | undefined {
  const tree = contentsOf(source).trees.findLast(({ element }) => element.offset < offset);
  return tree?.nodes.find(({ element }) => element.offset === offset);
}

export const isWithin = ({ element }: Node, branch: XmlElement) =>
  element.file === branch.file && element.offset >= branch.offset && element.offset < branch.end;

/** The ports of a model, each with the attribute that names it. */
export function portsOf({ element }: Model) {
  return element.children.flatMap((port) => {
    const name = port.tag.endsWith("_port") && port.attributes.find((attribute) => attribute.name === "name");
    return name ? { port, name } : [];
  });
}
