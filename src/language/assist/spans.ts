import { countLeading } from "../../model/collections.ts";
import type { Span } from "../../model/text-edit.ts";
import type { XmlElement } from "../../xml/parse.ts";

const WORD = /[\p{L}\p{N}_@.]+|"[^"\r\n]*"|[^\r\n]?/uy;

/** The last of some things in order that starts at or before an offset. */
export function lastFrom<T extends { readonly offset: number }>(all: readonly T[], offset: number): T | undefined {
  return all[countLeading(all, (each) => each.offset <= offset) - 1];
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
