import { EditRefused } from "../../model/text-edit.ts";
import type { Format } from "../detect-format.ts";
import { isSubtreeTag, takesId, typeOf } from "../elements.ts";
import { findAttribute, type XmlElement } from "../parse.ts";
import { attributeText, renameTag, setAttributes } from "./attributes.ts";
import { type Edited, edited, insertAt, select } from "./changes.ts";
import { pasted } from "./clipboard.ts";
import { cutChildren, deleteChildren, extentOf } from "./comments.ts";
import { insertAfter, insertChildren, layoutBeside } from "./insertion.ts";
import { carriedAll } from "./layout.ts";
import { checkKind, type NodeKind, needsId } from "./new-elements.ts";
import { byParent, checkDepth, contains, locateBranches, locateNode, locateSlot, type Slot } from "./places.ts";
import { isBuiltin, ownQuote, prefersId, quoteOf } from "./style.ts";
import { restructured } from "./switches.ts";
import { nameEnd, spanOf } from "./tokens.ts";

/** Adds the nodes of any XML text. `format` is the file's, for when more is known of it than its own text shows. */
export function insertXml(root: XmlElement, slot: Slot, xml: string, format?: Format): Edited {
  const parent = locateSlot(root, slot);
  return restructured(root, [insertChildren(parent, slot.index, pasted(root, parent.depth, xml, format))]);
}

/** Puts the nodes of an XML text in the place of a branch. The comments around it stay. */
export function replaceNode(root: XmlElement, node: XmlElement, xml: string, format?: Format): Edited {
  const place = locateNode(root, node);
  return restructured(root, [
    { ...spanOf(node), ...pasted(root, place.parent.depth, xml, format)(layoutBeside(place)) },
  ]);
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
  return restructured(root, [
    insertChildren(parent, slot.index, carriedAll(places), new Set(branches)),
    ...cutChildren(places, extentOf),
  ]);
}

/** The copies of siblings follow the last of them. */
export function duplicateNodes(root: XmlElement, nodes: readonly XmlElement[]): Edited {
  const groups = byParent(locateBranches(root, nodes));
  return restructured(
    root,
    groups.map((siblings) => insertAfter(siblings[siblings.length - 1], carriedAll(siblings))),
  );
}

/** Selects the sibling after the first of them, or else the one before, or else the parent if that is a node. */
export function deleteNodes(root: XmlElement, nodes: readonly XmlElement[]): Edited {
  const places = locateBranches(root, nodes);
  const doomed = new Set(nodes);
  const [{ parent, index }] = places;
  const { children } = parent.element;
  const sibling = children.find((child, at) => at > index && !doomed.has(child)) ?? children[index - 1];
  const neighbour = sibling ?? (parent.depth > 1 ? parent.element : undefined);
  return restructured(root, [...deleteChildren(places), ...(neighbour ? [select(neighbour)] : [])]);
}

/** Makes a node one of another type. Its attributes and children stay. */
export function changeType(root: XmlElement, node: XmlElement, kind: NodeKind): Edited {
  locateNode(root, node);
  checkKind(root, kind);
  const isSubtree = isSubtreeTag(node.tag);
  const hadId = takesId(node.tag);
  const keepsForm = !isSubtree && isBuiltin(typeOf(node)) === isBuiltin(kind.id);
  const hasId = needsId(kind) || (keepsForm ? hadId : prefersId(root, kind.id));
  const tag = !hasId ? kind.id : isSubtree && kind.category === "SubTree" ? node.tag : kind.category;
  const changes = [select(node), ...renameTag(node, tag)];
  if (hasId && !findAttribute(node, "ID")) {
    const id = attributeText(root.file.text, "ID", kind.id, ownQuote(node) ?? quoteOf(root));
    changes.push(insertAt(nameEnd(node), ` ${id}`));
  } else if (hasId || hadId) changes.push(...setAttributes(root, node, [["ID", hasId ? kind.id : undefined]]));
  return restructured(root, changes);
}
