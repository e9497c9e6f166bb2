import { readTag } from "../../xml/loose/tags.ts";
import type { XmlElement } from "../../xml/parse.ts";
import type { Span } from "../language.ts";

const WORD = /[\p{L}\p{N}_@.]+|"[^"\r\n]*"|[^\r\n]?/uy;

/** The last of some things in order that starts at or before an offset. */
export function lastFrom<T extends { readonly offset: number }>(all: readonly T[], offset: number): T | undefined {
  let low = 0;
  for (let high = all.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (all[middle].offset <= offset) low = middle + 1;
    else high = middle;
  }
  return all[low - 1];
}

/** The element that was opened last at or before an offset, after those that it stands in. */
export function chainAt(root: XmlElement, offset: number): XmlElement[] {
  const chain: XmlElement[] = [];
  let element = root.tag !== "" && root.offset <= offset ? root : undefined;
  for (; element !== undefined; element = lastFrom(element.children, offset)) chain.push(element);
  return chain;
}

export function wordAt(text: string, start: number): Span {
  WORD.lastIndex = start;
  return { start, end: WORD.test(text) ? WORD.lastIndex : start };
}

/** What a finding at an offset is about: a tag's name, an attribute, or a word. */
export function spanAt(root: XmlElement, offset: number): Span {
  const { text } = root.file;
  const attribute = lastFrom(chainAt(root, offset).at(-1)?.attributes ?? [], offset);
  if (attribute?.offset === offset) return { start: offset, end: attribute.end };
  const tag = text[offset] === "<" && offset >= (attribute?.end ?? 0) ? readTag(text, offset) : undefined;
  return tag?.name ? { start: tag.nameOffset, end: tag.nameOffset + tag.name.length } : wordAt(text, offset);
}
