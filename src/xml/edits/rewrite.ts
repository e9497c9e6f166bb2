import { applyEdits, type TextEdit } from "../../model/text-edit.ts";
import { parseXml, type XmlElement } from "../parse.ts";
import { addAttribute, changeValue, cutAttributes, renameTag } from "./attributes.ts";
import { cut, edited } from "./changes.ts";
import { contentOf, spanOf } from "./tokens.ts";

/** The text of a file whose elements were changed since it was parsed. All that did not change stays as it was typed. */
export function rewrite(changed: XmlElement): string {
  const source = changed.file.text;
  const root = parseXml(changed.file);
  const edits: TextEdit[][] = [];

  /** Offsets tell which part is which. */
  function compare(before: XmlElement, after: XmlElement): void {
    edits.push(renameTag(before, after.tag));
    const attributes = new Map(after.attributes.map((attribute) => [attribute.offset, attribute]));
    for (const attribute of before.attributes) {
      const { name, value, offset } = attributes.get(attribute.offset) ?? attribute;
      if (name !== attribute.name) edits.push([{ start: offset, end: offset + attribute.name.length, text: name }]);
      edits.push(changeValue(source, attribute, value));
    }
    const removed = before.attributes.filter(({ offset }) => !attributes.has(offset));
    const added = after.attributes.filter(({ end }) => end < 0);
    edits.push(
      cutAttributes(before, removed),
      added.map(({ name, value }) => addAttribute(root, before, name, value)),
    );

    const children = new Map(after.children.map((child) => [child.offset, child]));
    const gone = before.children.filter(({ offset }) => !children.has(offset));
    edits.push(cut(source, gone.map(spanOf), contentOf(before)));
    for (const child of before.children) {
      const kept = children.get(child.offset);
      if (kept) compare(child, kept);
    }
  }

  compare(root, changed);
  return applyEdits(source, edited(edits.flat()).edits);
}
