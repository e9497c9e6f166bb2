import type { Span } from "../../model/text-edit.ts";
import { rawIndex } from "../../xml/escape.ts";
import type { XmlAttribute, XmlElement } from "../../xml/parse.ts";
import type { Place } from "../language.ts";
import type { Source } from "../sources.ts";

export const nameSpan = ({ name, offset }: XmlAttribute): Span => ({ start: offset, end: offset + name.length });

/** What stands between an attribute's quotes, or what there is of it. */
export function valueSpan({ file: { text } }: XmlElement, { name, offset, end }: XmlAttribute): Span {
  const after = offset + name.length;
  const [opening, quote] = /^\s*=?\s*(["']?)/.exec(text.slice(after, end)) as RegExpExecArray;
  const start = after + opening.length;
  return { start, end: end > start && text[end - 1] === quote ? end - 1 : end };
}

/** Where some characters of an attribute's value stand in the file, which may spell them as entities. */
export function partSpan(element: XmlElement, attribute: XmlAttribute, index: number, length: number): Span {
  const { start, end } = valueSpan(element, attribute);
  const raw = element.file.text.slice(start, end);
  const at = (place: number) => start + (raw.length === attribute.value.length ? place : rawIndex(raw, place));
  return { start: at(index), end: at(index + length) };
}

/** The name in an element's start tag, and in its end tag if it has one. */
export function tagSpans({ tag, offset, closeOffset }: XmlElement): Span[] {
  return (closeOffset < 0 ? [offset + 1] : [offset + 1, closeOffset]).map((start) => ({
    start,
    end: start + tag.length,
  }));
}

export function placeAt({ path, root }: Source, { start, end }: Span): Place {
  const { line, column } = root.file.position(start);
  return { path, start, end, line, column };
}
