import type { Format } from "../detect-format.ts";
import type { XmlElement } from "../parse.ts";
import { type Edited, edited, select } from "./changes.ts";
import { pasted } from "./clipboard.ts";
import { cutChildren, deleteChildren, extentOf } from "./comments.ts";
import { insertAfter, insertChildren, layoutBeside } from "./insertion.ts";
import { carriedAll } from "./layout.ts";
import { byParent, checkDepth, contains, locateBranches, locateNode, locateSlot, type Slot } from "./places.ts";
import { EditRefused } from "./text-edit.ts";
import { spanOf } from "./tokens.ts";

/** Adds the nodes of any XML text. `format` is the file's, for when more is known of it than its own text shows. */
export function insertXml(root: XmlElement, slot: Slot, xml: string, format?: Format): Edited {
  const parent = locateSlot(root, slot);
  return edited([insertChildren(parent, slot.index, pasted(root, parent.depth, xml, format))]);
}

/** Puts the nodes of an XML text in the place of a branch. The comments around it stay. */
export function replaceNode(root: XmlElement, node: XmlElement, xml: string, format?: Format): Edited {
  const place = locateNode(root, node);
  return edited([{ ...spanOf(node), ...pasted(root, place.parent.depth, xml, format)(layoutBeside(place)) }]);
}

export function moveNodes(root: XmlElement, nodes: readonly XmlElement[], slot: Slot): Edited {
  const places = locateBranches(root, nodes);
  const parent = locateSlot(root, slot);
  const branches = places.map(({ element }) => element);
  if (branches.some((branch) => contains(branch, slot.parent)))
    throw new EditRefused("A node cannot move into itself. Choose a place outside its branch.");
  const first = places[0].index;
  const isRow = branches.every((branch, at) => slot.parent.children[first + at] === branch);
  if (isRow && slot.index >= first && slot.index <= first + branches.length) return edited(branches.map(select));
  checkDepth(parent.depth, branches);
  return edited([
    insertChildren(parent, slot.index, carriedAll(places), new Set(branches)),
    ...cutChildren(places, extentOf),
  ]);
}

/** The copies of siblings follow the last of them. */
export function duplicateNodes(root: XmlElement, nodes: readonly XmlElement[]): Edited {
  const groups = byParent(locateBranches(root, nodes));
  return edited(groups.map((siblings) => insertAfter(siblings[siblings.length - 1], carriedAll(siblings))));
}

/** Selects the sibling after the first of them, or else the one before, or else the parent if that is a node. */
export function deleteNodes(root: XmlElement, nodes: readonly XmlElement[]): Edited {
  const places = locateBranches(root, nodes);
  const doomed = new Set(nodes);
  const [{ parent, index }] = places;
  const { children } = parent.element;
  const sibling = children.find((child, at) => at > index && !doomed.has(child)) ?? children[index - 1];
  const neighbour = sibling ?? (parent.depth > 1 ? parent.element : undefined);
  return edited([...deleteChildren(places), ...(neighbour ? [select(neighbour)] : [])]);
}
