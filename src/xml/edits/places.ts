import { countLeading, groupBy } from "../../model/collections.ts";
import { MAX_DEPTH } from "../../model/limits.ts";
import { EditRefused } from "../../model/text-edit.ts";
import type { XmlElement } from "../parse.ts";

/** A place for new children. `index` counts the element children that `parent`, a node or a `<BehaviorTree>`, has now. */
export interface Slot {
  parent: XmlElement;
  index: number;
}

/** An element, and the way to it from the root. */
export interface Place {
  readonly element: XmlElement;
  readonly parent?: Place;
  readonly index: number;
  /** The root's is 0, a tree's 1. */
  readonly depth: number;
}

/** The place of any element but the root. */
export interface ChildPlace extends Place {
  readonly parent: Place;
}

export function childOf(parent: Place, index: number): ChildPlace {
  return { element: parent.element.children[index], parent, index, depth: parent.depth + 1 };
}

export function locate(root: XmlElement, element: XmlElement): Place {
  let place: Place = { element: root, index: 0, depth: 0 };
  while (place.element !== element) {
    const { children } = place.element;
    if (children.length === 0) throw new EditRefused(`<${element.tag}> is no longer in this file. Select it again.`);
    place = childOf(place, Math.max(countLeading(children, ({ offset }) => offset <= element.offset) - 1, 0));
  }
  return place;
}

/** The place of a `<BehaviorTree>`, or of a node in one. */
function locateInTree(root: XmlElement, element: XmlElement): ChildPlace {
  const place = locate(root, element);
  let section = place;
  while (section.depth > 1) section = section.parent as Place;
  if (section.depth === 1 && section.element.tag === "BehaviorTree") return place as ChildPlace;
  throw new EditRefused(`<${element.tag}> is not part of a tree. Nodes belong in a <BehaviorTree>.`);
}

export function locateNode(root: XmlElement, node: XmlElement): ChildPlace {
  const place = locateInTree(root, node);
  if (place.depth === 1) throw new EditRefused("This is a whole tree. Select a node in it.");
  return place;
}

export function locateSlot(root: XmlElement, { parent, index }: Slot): ChildPlace {
  const place = locateInTree(root, parent);
  if (Number.isInteger(index) && index >= 0 && index <= parent.children.length) return place;
  throw new EditRefused(`<${parent.tag}> has no place ${index}. Choose one from 0 to ${parent.children.length}.`);
}

export const contains = (outer: XmlElement, inner: XmlElement) =>
  outer.offset <= inner.offset && inner.end <= outer.end;

/** The selected nodes in the file's order, each once. */
function locateAll(root: XmlElement, nodes: readonly XmlElement[]): ChildPlace[] {
  if (nodes.length === 0) throw new EditRefused("Select a node first.");
  return [...new Set(nodes)].sort((a, b) => a.offset - b.offset).map((node) => locateNode(root, node));
}

/** The same, less those that lie within another. */
export function locateBranches(root: XmlElement, nodes: readonly XmlElement[]): ChildPlace[] {
  const branches: ChildPlace[] = [];
  for (const place of locateAll(root, nodes))
    if (place.element.offset >= (branches.at(-1)?.element.end ?? 0)) branches.push(place);
  return branches;
}

/** The places of each parent's children. */
export function byParent(places: readonly ChildPlace[]): ChildPlace[][] {
  return [...groupBy(places, ({ parent }) => parent.element).values()];
}

function heightOf(elements: readonly XmlElement[]): number {
  let height = 0;
  for (const { children } of elements) height = Math.max(height, heightOf(children) + 1);
  return height;
}

/** Refuses to put elements below a depth at which the file could no longer be read. */
export function checkDepth(depth: number, elements: readonly XmlElement[]): void {
  if (depth - 1 + heightOf(elements) <= MAX_DEPTH) return;
  throw new EditRefused(`The tree would be more than ${MAX_DEPTH} nodes deep, which is the limit.`);
}
