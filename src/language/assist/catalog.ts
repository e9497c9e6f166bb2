import type { NodeModel } from "../../model/description.ts";
import { CATEGORIES, isSubtreeTag, typeOf } from "../../xml/elements.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import type { NodeType } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { treeType, usagesOf, usedType } from "./written-types.ts";

/** Sources that can also list what a file may use. */
export interface Catalog extends Sources {
  /** The types that something describes. */
  describedTypes(from: Source): readonly NodeType[];
  /** The file's own come first. */
  treeIds(from: Source): readonly string[];
  /** The model that a file sees of a type of node, or of a tree. */
  findModel(id: string, from: Source, isTree: boolean): NodeModel | undefined;
}

export function findTreeType(catalog: Catalog, id: string, from: Source): NodeType | undefined {
  const found = catalog.findTree(id, from);
  return found && treeType(catalog, id, found.source, found.tree, catalog.findModel(id, from, true));
}

/** All that a file may place in a tree. */
export function nodeTypes(catalog: Catalog, from: Source): NodeType[] {
  const treeIds = new Set(catalog.treeIds(from));
  const used = [...usagesOf(catalog)].filter(([id]) => !catalog.findType(id, from) && !treeIds.has(id));
  return [
    ...catalog.describedTypes(from),
    ...[...treeIds].flatMap((id) => findTreeType(catalog, id, from) ?? []),
    ...used.map(([id, usage]) => usedType(id, usage)),
  ];
}

/** What an ID means as the type of a node. Old files run a tree by its ID alone. */
export function typeCalled(catalog: Catalog, id: string, from: Source): NodeType | undefined {
  const known = catalog.findType(id, from) ?? findTreeType(catalog, id, from);
  const usage = known ? undefined : usagesOf(catalog).get(id);
  return known ?? (usage && usedType(id, usage));
}

/** The type of the node that an element places, or the tree that it runs. */
export function typeOfNode(catalog: Catalog, node: XmlElement, from: Source): NodeType | undefined {
  if (isSubtreeTag(node.tag)) return findTreeType(catalog, attributeOf(node, "ID") ?? "", from);
  return CATEGORIES.has(typeOf(node)) ? undefined : typeCalled(catalog, typeOf(node), from);
}
