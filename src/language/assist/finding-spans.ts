import { isScript } from "../../define/definition.ts";
import type { Span } from "../../model/text-edit.ts";
import { namesIn, parseScript } from "../../script/parser.ts";
import { ScriptError } from "../../script/script-error.ts";
import { typeOf } from "../../xml/elements.ts";
import { readTag } from "../../xml/loose/tags.ts";
import type { XmlAttribute, XmlElement } from "../../xml/parse.ts";
import type { Finding } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { partSpan } from "../symbols/spans.ts";
import { chainAt, lastFrom, wordAt } from "./spans.ts";

type Said = Pick<Finding, "code" | "message">;

/** Where a script stops making sense, or else the name in it that a message quotes. */
function faultIn(script: string, { code, message }: Said): Span | undefined {
  if (code === "bad-script") {
    try {
      parseScript(script);
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      return error.offset < script.length ? wordAt(script, error.offset) : undefined;
    }
  }
  const quoted = /"([^"]+)"/.exec(message)?.[1];
  const named = namesIn(script).find(({ name }) => name === quoted);
  return named && { start: named.offset, end: named.offset + named.name.length };
}

/** The attribute that an offset is in. */
export function attributeAt(root: XmlElement, offset: number): XmlAttribute | undefined {
  const attribute = lastFrom(chainAt(root, offset).at(-1)?.attributes ?? [], offset);
  return attribute && offset < attribute.end ? attribute : undefined;
}

/** What a finding at an offset is about: a tag's name, an attribute, or a word. */
export function spanOfFinding(sources: Sources, source: Source, offset: number, said: Said): Span {
  const { root } = source;
  const { text } = root.file;
  const attribute = attributeAt(root, offset);
  if (attribute?.offset === offset) {
    const element = chainAt(root, offset).at(-1) as XmlElement;
    const port = () => sources.findType(typeOf(element), source)?.ports.find(({ name }) => name === attribute.name);
    const fault = isScript(attribute.name) || port()?.isScript ? faultIn(attribute.value, said) : undefined;
    if (fault === undefined) return { start: offset, end: attribute.end };
    return partSpan(element, attribute, fault.start, fault.end - fault.start);
  }
  const tag = text[offset] === "<" && attribute === undefined ? readTag(text, offset) : undefined;
  return tag?.name ? { start: tag.nameOffset, end: tag.nameOffset + tag.name.length } : wordAt(text, offset);
}
