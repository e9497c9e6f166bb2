import type { Span, TextEdit } from "../../model/text-edit.ts";
import type { XmlElement } from "../parse.ts";
import { cut } from "./changes.ts";
import { byParent, type ChildPlace, childOf } from "./places.ts";
import { blankAfter, contentOf, countBreaks, hasBreak, spanOf, type Token, tokensIn } from "./tokens.ts";

/** The comments between two tags, by the element that they belong to. */
interface Gap {
  /** On the line of the tag before. */
  readonly trailing: readonly Token[];
  /** Directly above the next element, or before it on its line. */
  readonly leading: readonly Token[];
}

const EMPTY: Gap = { trailing: [], leading: [] };
const HOLDS_NODES = /<\/?[_\p{L}][^<>]*>/u;
const HEADING = /([-=*#/~_+])\1\1/;

/** The gap before the child at `index`, or after the last child. */
export function gapAt(parent: XmlElement, index: number): Gap {
  const { children, file } = parent;
  const start = children[index - 1]?.end ?? contentOf(parent).start;
  const end = children[index]?.offset ?? contentOf(parent).end;
  if (start + blankAfter(file.text, start).length >= end) return EMPTY;
  const tokens = tokensIn(file.text, { start, end });
  const blanks = [...tokens.map(({ blank }) => blank), file.text.slice(tokens.at(-1)?.end ?? start, end)];
  const isComment = (at: number) => tokens[at]?.kind === "comment";
  const hasNext = index < children.length;
  let count = 0;
  while (isComment(count) && !hasBreak(blanks[count])) count++;
  if (hasNext && !blanks.some(hasBreak)) count = 0;
  let first = tokens.length;
  while (hasNext && first > count && isComment(first - 1) && countBreaks(blanks[first]) < 2) first--;
  return { trailing: tokens.slice(0, count), leading: tokens.slice(first) };
}

/** An element with the comments that belong to it. */
export function extentOf({ element, parent, index }: ChildPlace): Span {
  return {
    start: gapAt(parent.element, index).leading[0]?.start ?? element.offset,
    end: gapAt(parent.element, index + 1).trailing.at(-1)?.end ?? element.end,
  };
}

/** Takes elements out, each with the spans that `spansOf` gives. */
export function cutChildren(places: readonly ChildPlace[], spansOf: (place: ChildPlace) => Span | Span[]): TextEdit[] {
  return byParent(places).flatMap((siblings) => {
    const { element } = siblings[0].parent;
    return cut(element.file.text, siblings.flatMap(spansOf), contentOf(element));
  });
}

/**
 * Deletes elements, with the comments that speak of them alone. An extra comment is easy to see and remove, but a
 * lost one is not, so headings and commented-out nodes stay, and so does what may cover the next node too.
 */
export function deleteChildren(places: readonly ChildPlace[]): TextEdit[] {
  const doomed = new Set(places.map(({ element }) => element));

  function coversOthers({ parent, index }: ChildPlace, comments: readonly Token[]): boolean {
    const { children } = parent.element;
    for (let next = index + 1; next < children.length; next++) {
      if (gapAt(parent.element, next).leading.some(isRemark)) return comments.length > 1;
      if (!doomed.has(children[next])) return true;
    }
    return false;
  }

  function isRemark({ start, end }: Token): boolean {
    const words = places[0].element.file.text.slice(start + 4, end - 3);
    return !HOLDS_NODES.test(words) && !HEADING.test(words);
  }

  /** Whether a node that stays is on the same line, so that a comment at its end may be about that. */
  function sharesLine({ parent, index, element }: ChildPlace): boolean {
    if (index === 0) return false;
    const previous = childOf(parent, index - 1).element;
    return !doomed.has(previous) && !hasBreak(element.file.text.slice(previous.end, element.offset));
  }

  return cutChildren(places, (place) => {
    const { leading } = gapAt(place.parent.element, place.index);
    const { trailing } = gapAt(place.parent.element, place.index + 1);
    const ownsLeading = leading.length > 0 && leading.every(isRemark) && !coversOthers(place, leading);
    const ownsTrailing = trailing.length > 0 && trailing.every(isRemark) && !sharesLine(place);
    return [...(ownsLeading ? leading : []), spanOf(place.element), ...(ownsTrailing ? trailing : [])];
  });
}
