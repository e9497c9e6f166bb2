import { decodeText } from "../escape.ts";
import type { XmlAttribute } from "../parse.ts";

/** An attribute that may lack its value or a quote. It ends where its text does. */
export interface LooseAttribute extends XmlAttribute {
  /** The value as it is written, without quotes. Absent if there is no `=`. */
  readonly written?: { readonly start: number; readonly end: number; readonly quote: string };
}

/** A tag, as far as it has been typed. */
export interface Tag {
  readonly kind: "start" | "empty" | "end";
  /** It is empty for a `<` or `</` alone. */
  readonly name: string;
  readonly offset: number;
  readonly nameOffset: number;
  /** Just past its `>`, or else past the last thing in it. */
  readonly end: number;
  /** It has its `>`. */
  readonly isFinished: boolean;
  readonly attributes: readonly LooseAttribute[];
}

/** What stands between tags. A comment or a declaration is `ignored`. */
export interface Filling {
  readonly kind: "text" | "ignored";
  readonly offset: number;
  readonly end: number;
  readonly text: string;
}

const NAME = /[^\s<>/="'&]*/y;
const EQUALS = /\s*=(?:\s*(?=["']))?/y;
const UNQUOTED = /(?:[^\s<>/]|\/(?!>))*/y;
/** Blanks, and whatever else can start neither an attribute nor the tag's end. */
const GAP = /(?:[\s="'&]|\/(?!>))*/y;
const REST_OF_TAG = /\s*(?:\/?>|[\w:.-]+\s*=)/y;
const NEXT_TAG = /[\r\n>][ \t]*<[\w!]|<\//;
const OPEN_VALUE_ENDS = /[\r\n]|\/>|>(?=[ \t]*(?:[\r\n<]|$))|<(?:[/!]|[A-Z][\w.]*(?:\/?>|\s+[\w:.-]+=))|\s[\w:.-]+=$|$/;
const LINE = /[^\r\n<]*/y;
const UNTAGGED = [
  ["<!--", "-->"],
  ["<![CDATA[", "]]>"],
  ["<?", "?>"],
  ["<!", ">"],
] as const;

/** Where a match of a sticky pattern at `offset` ends, or -1. */
function past(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Whether the quote at `next` ends the value before it. If that value is still being typed, it starts another. */
function endsValue(text: string, value: string, next: number): boolean {
  const followsEquals = value.trimEnd().endsWith("=");
  if (!followsEquals && past(REST_OF_TAG, text, next + 1) >= 0) return true;
  return !NEXT_TAG.test(value) && (!followsEquals || /^[\s/><]?$/.test(text.charAt(next + 1)));
}

function readValue(text: string, offset: number): [NonNullable<LooseAttribute["written"]>, end: number] {
  const quote = text[offset];
  if (quote !== '"' && quote !== "'") {
    const end = past(UNQUOTED, text, offset);
    return [{ start: offset, end, quote: "" }, end];
  }
  const start = offset + 1;
  const next = text.indexOf(quote, start);
  const value = text.slice(start, next < 0 ? undefined : next);
  if (next >= 0 && endsValue(text, value, next)) return [{ start, end: next, quote }, next + 1];
  const end = start + value.search(OPEN_VALUE_ENDS);
  return [{ start, end, quote }, end];
}

function readAttribute(text: string, offset: number): LooseAttribute {
  const nameEnd = past(NAME, text, offset);
  const name = text.slice(offset, nameEnd);
  const valueOffset = past(EQUALS, text, nameEnd);
  if (valueOffset < 0) return { name, value: "", offset, end: nameEnd };
  const [written, end] = readValue(text, valueOffset);
  return { name, value: decodeText(text.slice(written.start, written.end)), offset, end, written };
}

/** The tag whose `<` is at `offset`. If it has no `>`, it ends before the next tag. */
export function readTag(text: string, offset: number): Tag {
  const isEnd = text[offset + 1] === "/";
  const nameOffset = offset + (isEnd ? 2 : 1);
  let end = past(NAME, text, nameOffset);
  const name = text.slice(nameOffset, end);
  const attributes: LooseAttribute[] = [];
  let next = past(GAP, text, end);
  while (name !== "" && next < text.length && !"<>/".includes(text[next])) {
    const attribute = readAttribute(text, next);
    attributes.push(attribute);
    end = attribute.end;
    next = past(GAP, text, end);
  }
  const isFinished = text[next] === ">" || text[next] === "/";
  const kind = isEnd ? "end" : text[next] === "/" ? "empty" : "start";
  return {
    kind,
    name,
    offset,
    nameOffset,
    end: isFinished ? text.indexOf(">", next) + 1 : end,
    isFinished,
    attributes,
  };
}

/** The tags of any text and what stands between them, in order. */
export function* scanTags(text: string, from = 0): Generator<Tag | Filling> {
  const neverFound = new Set<string>();

  /** One that is never closed ends with its line. */
  function readUntagged(offset: number): Filling {
    const [opening, closing] = UNTAGGED.find(([start]) => text.startsWith(start, offset)) as (typeof UNTAGGED)[number];
    const start = offset + opening.length;
    const last = neverFound.has(closing) ? -1 : text.indexOf(closing, start);
    if (last < 0) neverFound.add(closing);
    const isOpen = last < 0 || (closing === ">" && text.lastIndexOf("<", last) > offset);
    if (isOpen) return { kind: "ignored", offset, end: past(LINE, text, start), text: "" };
    const end = last + closing.length;
    return closing === "]]>"
      ? { kind: "text", offset, end, text: text.slice(start, last) }
      : { kind: "ignored", offset, end, text: "" };
  }

  for (let offset = from; offset < text.length; ) {
    const next = text.indexOf("<", offset);
    const end = next < 0 ? text.length : next;
    const between = text.slice(offset, end);
    if (between.trim() !== "") yield { kind: "text", offset, end, text: decodeText(between) };
    if (next < 0) return;
    const piece = text[next + 1] === "!" || text[next + 1] === "?" ? readUntagged(next) : readTag(text, next);
    yield piece;
    offset = piece.end;
  }
}
