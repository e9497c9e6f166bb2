import type { XmlElement } from "../parse.ts";
import { type Change, insertAt, joined } from "./changes.ts";
import { extentOf, gapAt } from "./comments.ts";
import type { Content, Layout } from "./layout.ts";
import { type ChildPlace, childOf, type Place } from "./places.ts";
import { linesAt, ownIndent } from "./style.ts";
import { attributesEnd, blankAfter, blankBefore, contentOf, countBreaks, hasBreak } from "./tokens.ts";

/** Whether an element and all above it in its tree follow on one line. */
function isInOneLine({ element, parent, depth }: Place): boolean {
  return depth <= 1 || (ownIndent(element) === undefined && isInOneLine(parent as Place));
}

/** Whether the siblings on both sides of an element are set off from it by empty lines. */
function standsApart({ parent, index }: ChildPlace): boolean {
  const { children, file } = parent.element;
  const borders = [index, index + 1].filter((at) => at > 0 && at < children.length);
  const isWide = (at: number) => countBreaks(blankBefore(file.text, extentOf(childOf(parent, at)).start)) > 1;
  return borders.length > 0 && borders.every(isWide);
}

/** The layout for new siblings of an element. */
export function layoutBeside(place: ChildPlace): Layout {
  const { text } = place.element.file;
  const { start, end } = extentOf(place);
  const lines = linesAt(place);
  const before = blankBefore(text, start);
  const endsRow = hasBreak(blankAfter(text, end)) && ownIndent(place.parent.element.children[0]) !== undefined;
  if (!hasBreak(before) && !endsRow) return { ...lines, separator: before, isFlat: isInOneLine(place) };
  return { ...lines, separator: lines.lineEnd.repeat(standsApart(place) ? 2 : 1) + lines.indent, isFlat: false };
}

export function insertAfter(place: ChildPlace, content: Content): Change {
  const layout = layoutBeside(place);
  return insertAt(extentOf(place).end, layout.separator, content(layout));
}

function insertBefore(place: ChildPlace, content: Content): Change {
  const layout = layoutBeside(place);
  return insertAt(extentOf(place).start, content(layout), layout.separator);
}

/** Gives an element its first children. */
function fill(parent: Place, content: Content): Change {
  const { element } = parent;
  const { text } = element.file;
  const { start, end } = contentOf(element);
  const lines = linesAt(parent);
  const last = blankBefore(text, end);
  const isAlone = parent.parent === undefined || ownIndent(element) !== undefined;
  const hasLines = isAlone || hasBreak(text.slice(start, end));
  const indent = hasLines ? lines.indent + lines.step : lines.indent;
  const [separator, closing] = hasLines ? [lines.lineEnd + indent, lines.lineEnd + lines.indent] : ["", ""];
  const written = content({ ...lines, indent, separator, isFlat: !hasLines && isInOneLine(parent) });
  if (element.closeOffset < 0) {
    const slash = element.end - 2;
    return {
      start: hasBreak(blankBefore(text, slash)) ? slash : attributesEnd(element),
      end: element.end,
      ...joined([">", separator, written, closing, `</${element.tag}>`]),
    };
  }
  if (hasBreak(last)) return insertAt(end - last.length, separator, written);
  return { start: end - last.length, end, ...joined([separator, written, closing]) };
}

/** Puts content among the children of `parent`. It overlaps no cut of the children that are `leaving`. */
export function insertChildren(
  parent: Place,
  index: number,
  content: Content,
  leaving?: ReadonlySet<XmlElement>,
): Change {
  const { element } = parent;
  if (element.children.length === 0) return fill(parent, content);
  const previous = element.children.findLastIndex((child, at) => at < index && !leaving?.has(child));
  if (previous >= 0) return insertAfter(childOf(parent, previous), content);
  const next = element.children.findIndex((child) => !leaving?.has(child));
  if (next >= 0) return insertBefore(childOf(parent, next), content);
  const layout = layoutBeside(childOf(parent, 0));
  return insertAt(
    gapAt(element, 0).trailing.at(-1)?.end ?? contentOf(element).start,
    layout.separator,
    content(layout),
  );
}
