import { attributeOf, childrenNamed, type XmlElement } from "./parse.ts";

/** The tags that name a node in their `ID`. */
export const CATEGORIES: ReadonlySet<string> = new Set(["Action", "Condition", "Control", "Decorator", "SubTree"]);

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

/** Whether an attribute of a node is a port, and not its name or one of the engine's own. */
export function isPort({ name }: { readonly name: string }): boolean {
  return name !== "ID" && name !== "name" && !name.startsWith("_");
}
