import type { Span } from "../../model/text-edit.ts";
import type { XmlElement } from "../parse.ts";

/** A tag, a comment or a run of text. `other` is a declaration or a processing instruction. */
export interface Token extends Span {
  readonly kind: "open" | "close" | "empty" | "comment" | "text" | "other";
  /** The blanks before it. */
  readonly blank: string;
}

const TOKEN =
  /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!][^>]*>|<[^\s>][^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>|\S(?:[^<]*[^<\s])?/gs;
const LINE_END = /\r\n?|\n/g;

function kindOf(text: string, start: number, end: number): Token["kind"] {
  const second = text[start + 1];
  if (text[start] !== "<" || text[end - 1] !== ">" || second <= " ") return "text";
  if (second === "!") return text[start + 2] === "-" ? "comment" : text[start + 2] === "[" ? "text" : "other";
  if (second === "?") return "other";
  return second === "/" ? "close" : text[end - 2] === "/" ? "empty" : "open";
}

/** The parts of a span of well-formed text. The parser keeps neither comments nor blanks, and edits need both. */
export function tokensIn(text: string, span: Span): Token[] {
  const part = text.slice(span.start, span.end);
  const tokens: Token[] = [];
  let last = 0;
  for (let match = TOKEN.exec(part); match; match = TOKEN.exec(part)) {
    const [start, end] = [span.start + match.index, span.start + TOKEN.lastIndex];
    tokens.push({ kind: kindOf(text, start, end), start, end, blank: part.slice(last, match.index) });
    last = TOKEN.lastIndex;
  }
  return tokens;
}

export const isStartTag = ({ kind }: Token) => kind === "open" || kind === "empty";

export const hasBreak = (text: string) => text.includes("\n") || text.includes("\r");

export const countBreaks = (text: string) => text.match(LINE_END)?.length ?? 0;

export const withLineEnds = (text: string, lineEnd: string) => text.replace(LINE_END, lineEnd);

/** What follows the last line break. */
export const lastLine = (text: string) => text.slice(Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1);

export function blankBefore(text: string, offset: number): string {
  let start = offset;
  while (text.charCodeAt(start - 1) <= 32) start--;
  return text.slice(start, offset);
}

export function blankAfter(text: string, offset: number): string {
  let end = offset;
  while (text.charCodeAt(end) <= 32) end++;
  return text.slice(offset, end);
}

export const spanOf = ({ offset, end }: { readonly offset: number; readonly end: number }): Span => ({
  start: offset,
  end,
});

export const nameEnd = ({ offset, tag }: XmlElement) => offset + 1 + tag.length;

/** Just past the last attribute of an element, or else past its name. */
export const attributesEnd = (element: XmlElement) => element.attributes.at(-1)?.end ?? nameEnd(element);

/** What stands between an element's tags. It is empty for `<Tag/>`. */
export function contentOf(element: XmlElement): Span {
  const start = element.file.text.indexOf(">", attributesEnd(element)) + 1;
  return { start, end: Math.max(start, element.closeOffset - 2) };
}
