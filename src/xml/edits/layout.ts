import { applyEdits, offsetAfter, type Span, type TextEdit } from "../../model/text-edit.ts";
import { joined, type Written } from "./changes.ts";
import { extentOf } from "./comments.ts";
import type { ChildPlace } from "./places.ts";
import { indentAt, type Lines } from "./style.ts";
import { countBreaks, hasBreak, isStartTag, lastLine, type Token, tokensIn, withLineEnds } from "./tokens.ts";

/** How new children are to be written. */
export interface Layout extends Lines {
  /** What stands between two of them. */
  readonly separator: string;
  /** The tree is all on one line. */
  readonly isFlat: boolean;
}

/** Elements that are on their way to a place. */
export type Content = (layout: Layout) => Written;

/** Values are matched only so that the line breaks in them are passed over. */
const BREAK_IN_TAG = /"[^"]*"|'[^']*'|(\s+)/g;

function shifted(indent: string, from: string, to: string): string {
  if (indent.startsWith(from)) return to + indent.slice(from.length);
  // This line has tabs where the first has spaces, or stands further out.
  if (indent !== "" && to.startsWith(from)) return indent + to.slice(from.length);
  const surplus = from.slice(to.length);
  return from.startsWith(to) && indent !== surplus && indent.endsWith(surplus)
    ? indent.slice(0, -surplus.length)
    : indent;
}

/** Moves the lines of a span, after its first, from one indentation to another. Values and comments stay as they are. */
export function shiftLines(text: string, span: Span, from: string, to: string): TextEdit[] {
  const edits: TextEdit[] = [];
  if (from === to) return edits;
  const shift = (blank: string, end: number) => {
    const old = lastLine(blank);
    if (old === blank) return;
    const indent = shifted(old, from, to);
    if (indent.startsWith(old)) {
      if (indent !== old) edits.push({ start: end, end, text: indent.slice(old.length) });
    } else if (old.startsWith(indent)) edits.push({ start: end - old.length + indent.length, end, text: "" });
    else edits.push({ start: end - old.length, end, text: indent });
  };
  for (const token of tokensIn(text, span)) {
    shift(token.blank, token.start);
    const tag = isStartTag(token) ? text.slice(token.start, token.end) : "";
    if (!hasBreak(tag)) continue;
    for (const { 1: blank, index } of tag.matchAll(BREAK_IN_TAG))
      if (blank) shift(blank, token.start + index + blank.length);
  }
  return edits;
}

/** Whether a token of a text that has no lines would start one. */
function wantsLine(previous: Token, token: Token, next: Token | undefined): boolean {
  if (previous.kind === "text" || token.kind === "text") return false;
  if (token.kind === "comment") return next !== undefined && next.kind !== "close";
  return previous.kind !== "open" || token.kind !== "close";
}

/** Text from elsewhere, with new indentation. It keeps its line breaks, and gets some if it has none. */
export function laidOut(source: string, tokens: readonly Token[]): Content {
  return ({ lineEnd, indent, step, separator, isFlat }) => {
    const needsLines = hasBreak(separator) && !tokens.some(({ blank }, index) => index > 0 && hasBreak(blank));
    const marks: number[] = [];
    let [text, depth, oldIndent, newIndent] = ["", 0, lastLine(tokens[0].blank), indent];
    const inTag = (whole: string, blank = "") => {
      if (!hasBreak(blank)) return whole;
      const old = lastLine(blank);
      return isFlat ? " " : lineEnd + newIndent + (old.startsWith(oldIndent) ? old.slice(oldIndent.length) : step);
    };
    for (const [index, token] of tokens.entries()) {
      if (token.kind === "close") depth--;
      if (index > 0) {
        const breaks = needsLines ? +wantsLine(tokens[index - 1], token, tokens[index + 1]) : countBreaks(token.blank);
        if (breaks === 0) text += token.blank;
        else if (isFlat) text += separator;
        else {
          [oldIndent, newIndent] = [lastLine(token.blank), indent + step.repeat(depth)];
          text += lineEnd.repeat(Math.min(breaks, 2)) + newIndent;
        }
      }
      if (depth === 0 && isStartTag(token)) marks.push(text.length);
      const own = source.slice(token.start, token.end);
      text += hasBreak(own) ? withLineEnds(isStartTag(token) ? own.replace(BREAK_IN_TAG, inTag) : own, lineEnd) : own;
      if (token.kind === "open") depth++;
    }
    return { text, marks };
  };
}

/** An element of the file with its comments, at another indentation. */
export function carried(place: ChildPlace, indent: string): Written {
  const { start, end } = extentOf(place);
  const text = place.element.file.text.slice(start, end);
  const edits = shiftLines(text, { start: 0, end: text.length }, indentAt(place), indent);
  return { text: applyEdits(text, edits), marks: [offsetAfter(place.element.offset - start, edits) as number] };
}

/** Elements of the file, for another place in it. */
export function carriedAll(places: readonly ChildPlace[]): Content {
  return (layout) => {
    const write = (place: ChildPlace) => {
      if (!layout.isFlat) return carried(place, layout.indent);
      const { text } = place.element.file;
      return laidOut(text, tokensIn(text, extentOf(place)))(layout);
    };
    return joined(places.flatMap((place, index) => (index > 0 ? [layout.separator, write(place)] : write(place))));
  };
}
