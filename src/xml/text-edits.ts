import { escapeAttribute } from "./escape.ts";
import { parseXml, type XmlAttribute, type XmlElement } from "./parse.ts";

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Takes a span out, along with the blanks before it, so that no empty line is left. */
function cut(source: string, from: number, end: number): Edit {
  let start = from;
  while (/\s/.test(source[start - 1])) start--;
  return { start, end, text: "" };
}

function editAttribute(source: string, before: XmlAttribute, after: XmlAttribute | undefined, edits: Edit[]): void {
  const { name, value, offset, end } = before;
  if (after === undefined) {
    edits.push(cut(source, offset, end));
    return;
  }
  if (after.name !== name) edits.push({ start: offset, end: offset + name.length, text: after.name });
  if (after.value !== value) {
    const quote = source[end - 1];
    edits.push({ start: source.indexOf(quote, offset) + 1, end: end - 1, text: escapeAttribute(after.value, quote) });
  }
}

/** The least edits, in the file's order, that turn one element into the other. Offsets tell which part is which. */
function editElement(before: XmlElement, after: XmlElement, edits: Edit[]): void {
  const source = before.file.text;
  const editTag = (start: number) => {
    if (after.tag !== before.tag && start >= 0) edits.push({ start, end: start + before.tag.length, text: after.tag });
  };
  editTag(before.offset + 1);
  const attributes = new Map(after.attributes.map((attribute) => [attribute.offset, attribute]));
  for (const attribute of before.attributes) editAttribute(source, attribute, attributes.get(attribute.offset), edits);
  const last = before.attributes.at(-1);
  const end = last?.end ?? before.offset + 1 + before.tag.length;
  const quote = last ? source[end - 1] : '"';
  for (const { name, value } of after.attributes.filter((attribute) => attribute.end < 0)) {
    edits.push({ start: end, end, text: ` ${name}=${quote}${escapeAttribute(value, quote)}${quote}` });
  }
  const children = new Map(after.children.map((child) => [child.offset, child]));
  for (const child of before.children) {
    const kept = children.get(child.offset);
    if (kept) editElement(child, kept, edits);
    else edits.push(cut(source, child.offset, child.end));
  }
  editTag(before.closeOffset);
}

/** The text of a file whose elements were changed since it was parsed. All that did not change stays as it was typed. */
export function rewrite(root: XmlElement): string {
  const source = root.file.text;
  const edits: Edit[] = [];
  editElement(parseXml(root.file), root, edits);
  const pieces = edits.map(({ start, text }, index) => source.slice(edits[index - 1]?.end ?? 0, start) + text);
  return pieces.join("") + source.slice(edits.at(-1)?.end ?? 0);
}
