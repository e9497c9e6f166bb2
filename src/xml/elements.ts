import type { Located, NodeCategory } from "../model/description.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlAttribute, type XmlElement } from "./parse.ts";

/** The tags that name a node in their `ID`. */
export const CATEGORIES: ReadonlySet<string> = new Set(["Action", "Condition", "Control", "Decorator", "SubTree"]);

/** The attribute of `<root>` that names the tree to run. */
export const MAIN_TREE = "main_tree_to_execute";

/** `SubTreePlus` is a second kind of SubTree, which only format 3 has. */
export const isSubtreeTag = (tag: string): boolean => tag === "SubTree" || tag === "SubTreePlus";

/** Whether an element with this tag has its type, or the tree that it runs, in its `ID`. */
export const takesId = (tag: string): boolean => CATEGORIES.has(tag) || isSubtreeTag(tag);

/** The best guess for a node that nothing describes. */
export const categoryByChildren = (count: number): NodeCategory =>
  count === 0 ? "Action" : count === 1 ? "Decorator" : "Control";

/** The `<BehaviorTree>` elements of a file, each with its ID. One that has none gets the ID that BehaviorTree.CPP gives it. */
export function treeIdsOf(root: XmlElement): Map<XmlElement, string> {
  let unnamed = 0;
  return new Map(
    childrenNamed(root, "BehaviorTree").map((tree) => [tree, attributeOf(tree, "ID") || `BehaviorTree_${unnamed++}`]),
  );
}

/** The elements in all the `<TreeNodesModel>` sections of a file. */
export function modelElementsOf(root: XmlElement): XmlElement[] {
  return childrenNamed(root, "TreeNodesModel").flatMap(({ children }) => children);
}

/** The type of node that an element places, in either form: `<Drive/>` or `<Action ID="Drive"/>`. */
export function typeOf(element: XmlElement): string {
  const { tag } = element;
  return tag !== "SubTree" && CATEGORIES.has(tag) ? (attributeOf(element, "ID") ?? tag) : tag;
}

/** The elements of the nodes below `parent`, in the file's order. */
export function nodesBelow(parent: XmlElement, found: XmlElement[] = []): XmlElement[] {
  for (const child of parent.children) {
    found.push(child);
    nodesBelow(child, found);
  }
  return found;
}

/** The elements of the nodes of every tree in a file. */
export function nodesOf(root: XmlElement): XmlElement[] {
  const found: XmlElement[] = [];
  for (const tree of childrenNamed(root, "BehaviorTree")) nodesBelow(tree, found);
  return found;
}

/** Changes an attribute, or adds it with no place in the file. */
export function setAttribute(element: XmlElement, name: string, value: string): void {
  const attribute = findAttribute(element, name);
  if (attribute) attribute.value = value;
  else element.attributes = [...element.attributes, { name, value, offset: element.offset, end: -1 }];
}

export function removeAttributes(element: XmlElement, isUnwanted: (attribute: XmlAttribute) => boolean): void {
  if (element.attributes.some(isUnwanted)) element.attributes = element.attributes.filter((each) => !isUnwanted(each));
}

export function setType(element: XmlElement, type: string): void {
  if (CATEGORIES.has(element.tag)) setAttribute(element, "ID", type);
  else element.tag = type;
}

/** The place of an attribute. */
export const placeOf = ({ file }: XmlElement, { offset }: XmlAttribute): Located => ({ file, offset });
