import type { NodeType } from "../../../../src/language/language.ts";
import { countLeading } from "../../../../src/model/collections.ts";
import type { NodeCategory } from "../../../../src/model/description.ts";
import type { OutlineNode } from "../../../../src/observe/outline.ts";
import { type Slot, switchedOffBranch } from "../../../../src/xml/edits/index.ts";
import { attributesEnd } from "../../../../src/xml/edits/tokens.ts";
import { CATEGORIES, categoryByChildren, isSubtreeTag, typeOf } from "../../../../src/xml/elements.ts";
import { attributeOf, type XmlElement } from "../../../../src/xml/parse.ts";
import { Shape } from "../../model/shape.ts";
import { idOf } from "./parsed.ts";

/** The `uid` of the card that stands for the tree itself. */
export const TOP = 1;

/** The types that a file may use. A tree and a node may share an ID. */
export class Types {
  readonly all: readonly NodeType[];
  private readonly nodes = new Map<string, NodeType>();
  private readonly trees = new Map<string, NodeType>();

  constructor(all: readonly NodeType[]) {
    this.all = all;
    for (const type of all) (type.category === "SubTree" ? this.trees : this.nodes).set(type.id, type);
  }

  of(element: XmlElement): NodeType | undefined {
    if (isSubtreeTag(element.tag)) return this.trees.get(idOf(element));
    return this.nodes.get(typeOf(element)) ?? this.trees.get(element.tag);
  }
}

/** Whether the type comes with the engine or with Nav2. */
export const isForeign = (type: NodeType | undefined): boolean =>
  type?.origin === "built-in" || type?.origin === "nav2";

function categoryOf(element: XmlElement, types: Types): NodeCategory {
  const { tag, children } = element;
  if (tag === "BehaviorTree" || tag === "SubTreePlus") return "SubTree";
  const type = types.of(element);
  if (type !== undefined && type.origin !== "used") return type.category;
  if (CATEGORIES.has(tag)) return tag as NodeCategory;
  // Other uses of the type may show more than this one does.
  if (type !== undefined && (children.length === 0 || type.category === "Control")) return type.category;
  return categoryByChildren(children.length);
}

const attributesOf = ({ attributes }: XmlElement): OutlineNode["attributes"] =>
  attributes.filter(({ name }) => name !== "ID" && name !== "name").map(({ name, value }) => [name, value]);

/** One tree as it is written, with its elements numbered as the cards are. */
export class Picture {
  readonly shape: Shape;
  /** The nodes that switch a branch off, and those that then never run. */
  readonly switches = new Set<number>();
  readonly dormant = new Set<number>();
  private readonly attributesByTag = new Map<string, OutlineNode["attributes"]>();
  private readonly elements: XmlElement[] = [];

  constructor(tree: XmlElement | undefined, types: Types, earlier?: Picture) {
    const nodes: OutlineNode[] = [];
    const add = (element: XmlElement, parent: number): void => {
      const uid = this.elements.push(element);
      const category = categoryOf(element, types);
      const id = category === "SubTree" ? idOf(element) || element.tag : typeOf(element);
      const tag = element.file.text.slice(element.offset, attributesEnd(element));
      const attributes = earlier?.attributesByTag.get(tag) ?? attributesOf(element);
      this.attributesByTag.set(tag, attributes);
      nodes.push({ uid, parent, id, name: attributeOf(element, "name") || id, category, attributes, scope: "" });
      if (switchedOffBranch(element)) this.switches.add(uid);
      if (this.switches.has(uid) || this.dormant.has(parent)) this.dormant.add(uid);
      for (const child of element.children) add(child, uid);
    };
    if (tree !== undefined) add(tree, 0);
    this.shape = new Shape({ id: nodes[0]?.id ?? "", nodes, models: [] });
  }

  get tree(): XmlElement | undefined {
    return this.elements[0];
  }

  element(uid: number): XmlElement {
    return this.elements[uid - 1];
  }

  /** The innermost node whose text holds `offset`. */
  uidAt(offset: number): number | undefined {
    let uid = countLeading(this.elements, (element) => element.offset <= offset);
    while (uid > 0 && this.element(uid).end <= offset) uid = this.shape.node(uid).parent;
    return uid || undefined;
  }

  /** The node whose `<` is at `offset`. */
  uidStartingAt(offset: number | undefined): number | undefined {
    const uid = offset === undefined ? undefined : this.uidAt(offset);
    return uid !== undefined && this.element(uid).offset === offset ? uid : undefined;
  }

  /** Whether a further child would be in order. */
  hasRoom(uid: number): boolean {
    const { category } = this.shape.node(uid);
    return (
      category === "Control" || ((uid === TOP || category === "Decorator") && this.element(uid).children.length === 0)
    );
  }

  slot(uid: number, relation: "inside" | "before" | "after"): Slot {
    const element = this.element(uid);
    if (relation === "inside" || uid === TOP) return { parent: element, index: element.children.length };
    const parent = this.element(this.shape.node(uid).parent);
    return { parent, index: parent.children.indexOf(element) + (relation === "after" ? 1 : 0) };
  }
}
