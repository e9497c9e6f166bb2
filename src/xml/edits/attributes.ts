import { addTo } from "../../model/collections.ts";
import { EditRefused, type TextEdit } from "../../model/text-edit.ts";
import { decodeText, escapeAttribute } from "../escape.ts";
import { isXmlName } from "../markup.ts";
import { findAttribute, type XmlAttribute, type XmlElement } from "../parse.ts";
import { cut, type Edited, edited, select } from "./changes.ts";
import { locate } from "./places.ts";
import { ownQuote, quoteOf } from "./style.ts";
import { attributesEnd, blankBefore, hasBreak, nameEnd, spanOf } from "./tokens.ts";

/** What may stand for one character. */
const SPELLING = /\r\n|&#?\w+;|./gsu;
const NOT_IN_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

/** A name with colons is well-formed too. */
export const isName = (name: string) => isXmlName(name.replaceAll(":", "_"));

export function checkName(name: string): void {
  if (isName(name)) return;
  throw new EditRefused(`"${name}" cannot be a name in XML. Use letters, digits, _ and -, and start with a letter.`);
}

export function checkText(text: string): void {
  const code = NOT_IN_XML.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  if (code) throw new EditRefused(`XML cannot hold the character U+${code}. Remove it.`);
}

/** XML allows a plain `>`, which is easier to read in a script. It is escaped beside a `<`, and in files that do so. */
function escapeFor(source: string, value: string, quote: string): string {
  const escaped = escapeAttribute(value, quote);
  return value.includes(">") && !value.includes("<") && !source.includes("&gt;")
    ? escaped.replaceAll("&gt;", ">")
    : escaped;
}

export function attributeText(source: string, name: string, value: string, quote: string): string {
  return `${name}=${quote}${escapeFor(source, value, quote)}${quote}`;
}

/** Each character of a value, and how it is typed. */
function spellingsOf(raw: string): { character: string; typed: string }[] {
  return (raw.match(SPELLING) ?? []).flatMap((typed) => {
    const character = decodeText(typed);
    return character === typed ? [...typed].map((each) => ({ character: each, typed: each })) : { character, typed };
  });
}

/** Changes the part of a value that differs. A character that the value has already is typed as it is there. */
export function changeValue(source: string, attribute: XmlAttribute, value: string): TextEdit[] {
  if (value === attribute.value) return [];
  const quote = source[attribute.end - 1];
  const [first, last] = [source.indexOf(quote, attribute.offset) + 1, attribute.end - 1];
  const old = spellingsOf(source.slice(first, last));
  const wanted = [...value];
  const shorter = Math.min(old.length, wanted.length);
  let [head, tail, start, end] = [0, 0, first, last];
  while (head < shorter && old[head].character === wanted[head]) start += old[head++].typed.length;
  while (head + tail < shorter && old[old.length - 1 - tail].character === wanted[wanted.length - 1 - tail])
    end -= old[old.length - ++tail].typed.length;

  const usual = new Map(old.map(({ character, typed }) => [character, typed]));
  const replaced = new Map<string, string[]>();
  for (const { character, typed } of old.slice(head, old.length - tail).reverse()) addTo(replaced, character, typed);
  const spell = (character: string) => {
    if (!usual.has(character)) usual.set(character, escapeFor(source, character, quote));
    return replaced.get(character)?.pop() ?? usual.get(character);
  };
  const text = wanted
    .slice(head, wanted.length - tail)
    .map(spell)
    .join("");
  // A plain `&` may form an entity with what now follows it.
  const isFaithful = decodeText(source.slice(first, start) + text + source.slice(end, last)) === value;
  return [isFaithful ? { start, end, text } : { start: first, end: last, text: escapeFor(source, value, quote) }];
}

/** Adds an attribute at the end of a tag, on a line of its own if the last one has one. */
export function addAttribute(root: XmlElement, element: XmlElement, name: string, value: string): TextEdit {
  const { text } = element.file;
  const last = element.attributes.at(-1);
  const blank = last ? blankBefore(text, last.offset) : "";
  const end = attributesEnd(element);
  const added = attributeText(text, name, value, ownQuote(element) ?? quoteOf(root));
  return { start: end, end, text: (hasBreak(blank) ? blank : " ") + added };
}

export function cutAttributes(element: XmlElement, attributes: readonly XmlAttribute[]): TextEdit[] {
  return cut(element.file.text, attributes.map(spanOf), { start: nameEnd(element), end: attributesEnd(element) });
}

export function renameTag({ tag, offset, closeOffset }: XmlElement, name: string): TextEdit[] {
  const starts = name === tag ? [] : closeOffset < 0 ? [offset + 1] : [offset + 1, closeOffset];
  return starts.map((start) => ({ start, end: start + tag.length, text: name }));
}

/** Gives attributes these values, and removes those that have none. */
export function setAttributes(
  root: XmlElement,
  element: XmlElement,
  values: readonly (readonly [name: string, value: string | undefined])[],
): TextEdit[] {
  const unwanted = element.attributes.filter((each) =>
    values.some(([name, value]) => name === each.name && value === undefined),
  );
  const edits = values.flatMap(([name, value]) => {
    if (value === undefined) return [];
    checkText(value);
    const attribute = findAttribute(element, name);
    if (attribute) return changeValue(element.file.text, attribute, value);
    checkName(name);
    return addAttribute(root, element, name, value);
  });
  return [...edits, ...cutAttributes(element, unwanted)];
}

/** Adds, changes or removes an attribute of any element. What stays of a value stays as it was typed. */
export function setAttributeText(root: XmlElement, node: XmlElement, name: string, value: string | undefined): Edited {
  locate(root, node);
  return edited([select(node), ...setAttributes(root, node, [[name, value]])]);
}
