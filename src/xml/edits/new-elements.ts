import type { NodeCategory } from "../../model/description.ts";
import { EditRefused } from "../../model/text-edit.ts";
import { CATEGORIES, modelElementsOf, nodesOf } from "../elements.ts";
import { escapeAttribute } from "../escape.ts";
import type { Markup } from "../markup.ts";
import { attributeOf, type XmlElement } from "../parse.ts";
import { fitsTag } from "../to-format4.ts";
import { attributeText, checkName, checkText, isName } from "./attributes.ts";
import { type Content, laidOut } from "./layout.ts";
import { emptyEndOf, prefersId, quoteOf } from "./style.ts";
import { tokensIn } from "./tokens.ts";

/** A type of node. For a SubTree, `id` is that of the tree. */
export interface NodeKind {
  id: string;
  category: NodeCategory;
}

const SECTIONS = new Set(["root", "BehaviorTree", "TreeNodesModel", "include"]);

/** A tree's ID is only ever a value, so it may have blanks. */
export function checkTreeId(id: string): void {
  checkText(id);
  if (id.trim() === "") throw new EditRefused("A tree needs an ID. Give it one, such as Main.");
}

export function checkKind(root: XmlElement, { id, category }: NodeKind): void {
  if (category === "SubTree") checkTreeId(id);
  else if (SECTIONS.has(id) || CATEGORIES.has(id)) {
    throw new EditRefused(`<${id}> has a meaning of its own in a tree file. Give the node another name.`);
  } else if (!isName(id)) {
    // An ID can hold any text, and some files make use of that.
    if (![...nodesOf(root), ...modelElementsOf(root)].some((element) => attributeOf(element, "ID") === id))
      checkName(id);
  }
}

export const needsId = ({ id, category }: NodeKind) => category === "SubTree" || !fitsTag(id);

/** A node with no children, in the form that the file prefers. */
export function nodeMarkup(root: XmlElement, kind: NodeKind, attributes: Markup["attributes"] = []): Markup {
  checkKind(root, kind);
  if (!needsId(kind) && !prefersId(root, kind.id)) return { tag: kind.id, attributes, content: [] };
  return { tag: kind.category, attributes: [["ID", kind.id], ...attributes], content: [] };
}

/** A start tag, less its `>`. */
export function tagStart(root: XmlElement, { tag, attributes }: Markup): string {
  const names = new Set<string>();
  let text = `<${tag}`;
  for (const [name, value] of attributes) {
    if (value === undefined) continue;
    checkName(name);
    checkText(value);
    if (names.size === names.add(name).size) throw new EditRefused(`<${tag}> cannot have the attribute ${name} twice.`);
    text += ` ${attributeText(root.file.text, name, value, quoteOf(root))}`;
  }
  return text;
}

/** Text for a place between two tags, where quotes need no escape. */
export function elementText(text: string): string {
  checkText(text);
  return text.replace(/[&<>\r]/g, (character) => escapeAttribute(character));
}

function oneLine(root: XmlElement, element: Markup): string {
  const { tag, content } = element;
  if (content.length === 0) return tagStart(root, element) + emptyEndOf(root);
  const inner =
    typeof content === "string" ? elementText(content) : content.map((child) => oneLine(root, child)).join("");
  return `${tagStart(root, element)}>${inner}</${tag}>`;
}

/** New elements in the style of the file. */
export function contentFrom(root: XmlElement, elements: readonly Markup[]): Content {
  const text = elements.map((element) => oneLine(root, element)).join("");
  return laidOut(text, tokensIn(text, { start: 0, end: text.length }));
}

/** An empty element in the file's own style. */
export function nodeXml(
  root: XmlElement,
  kind: NodeKind,
  attributes: readonly (readonly [string, string])[] = [],
): string {
  return oneLine(root, nodeMarkup(root, kind, attributes));
}
