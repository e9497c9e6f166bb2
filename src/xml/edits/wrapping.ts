import { EditRefused } from "../../model/text-edit.ts";
import type { Markup } from "../markup.ts";
import type { XmlElement } from "../parse.ts";
import { type Change, type Edited, insertAt, select } from "./changes.ts";
import { cutChildren, extentOf } from "./comments.ts";
import { layoutBeside } from "./insertion.ts";
import { carriedAll, shiftLines } from "./layout.ts";
import { type NodeKind, nodeMarkup, tagStart } from "./new-elements.ts";
import { type ChildPlace, checkDepth, childOf, locateBranches, locateNode } from "./places.ts";
import { indentAt, rootOf } from "./style.ts";
import { restructured } from "./switches.ts";
import { blankAfter, blankBefore, contentOf, hasBreak } from "./tokens.ts";

/** Puts siblings into a new element, which stands where the first did. */
export function wrap(places: readonly ChildPlace[], wrapper: Markup): Change[] {
  const [first] = places;
  const { text } = first.element.file;
  checkDepth(
    first.depth,
    places.map(({ element }) => element),
  );
  const row = places.filter(({ index }, at) => index === first.index + at);
  const others = places.slice(row.length);
  // A comment above one node speaks as well of the node with its wrapper.
  const start = places.length === 1 ? first.element.offset : extentOf(first).start;
  const { end } = extentOf(row[row.length - 1]);
  const outer = layoutBeside(first);
  const hasLines = hasBreak(blankBefore(text, start));
  const indent = hasLines ? outer.indent + outer.step : outer.indent;
  const [opening, closing] = hasLines ? [outer.lineEnd + indent, outer.lineEnd + outer.indent] : ["", ""];
  const gathered = others.length > 0 ? opening + carriedAll(others)({ ...outer, indent, separator: opening }).text : "";
  return [
    insertAt(start, { text: `${tagStart(rootOf(first), wrapper)}>`, marks: [0] }, opening),
    ...shiftLines(text, { start, end }, outer.indent, indent),
    insertAt(end, gathered, closing, `</${wrapper.tag}>`),
    ...cutChildren(others, extentOf),
  ];
}

/** Takes away the tags of an element that has children. */
export function unwrap(place: ChildPlace): Change[] {
  const { element } = place;
  const { text } = element.file;
  const content = contentOf(element);
  const start = content.start + blankAfter(text, content.start).length;
  const end = content.end - blankBefore(text, content.end).length;
  return [
    { start: element.offset, end: start, text: "" },
    ...shiftLines(text, { start, end }, indentAt(childOf(place, 0)), indentAt(place)),
    { start: end, end: element.end, text: "" },
  ];
}

/** Gives siblings a new parent. Those that were apart come together at the first. */
export function wrapNodes(root: XmlElement, nodes: readonly XmlElement[], kind: NodeKind): Edited {
  const places = locateBranches(root, nodes);
  if (places.some(({ parent }) => parent.element !== places[0].parent.element))
    throw new EditRefused("These nodes have different parents. Select children of one node to wrap them.");
  return restructured(root, wrap(places, nodeMarkup(root, kind)));
}

/** Puts a node's children in its place. */
export function unwrapNode(root: XmlElement, node: XmlElement): Edited {
  const place = locateNode(root, node);
  if (node.children.length === 0)
    throw new EditRefused(`<${node.tag}> has no children to take its place. Delete it instead.`);
  return restructured(root, [...unwrap(place), ...node.children.map(select)]);
}
