import { isScript } from "../define/definition.ts";
import { takesId, typeOf } from "../xml/elements.ts";
import { attributeOf, type XmlElement } from "../xml/parse.ts";
import type { Item } from "./change.ts";

const SCRIPT_PORTS = new Set(["Script code", "ScriptCondition code", "Precondition if"]);

export const withSingleBlanks = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A script may be broken into lines and indented at will, but for its strings. */
const tidyScript = (code: string) => code.replace(/('[^']*'|"[^"]*")|\s+/g, (_, quoted) => quoted ?? " ").trim();

/** An element's attributes and text, but for the attributes that say which element it is. */
export function fieldsOf(element: XmlElement, ...leftOut: string[]): Map<string, string> {
  const fields = new Map<string, string>();
  for (const { name, value } of element.attributes) {
    const isCode = isScript(name) || SCRIPT_PORTS.has(`${typeOf(element)} ${name}`);
    if (!leftOut.includes(name)) fields.set(name, isCode ? tidyScript(value) : value);
  }
  if (element.text !== "") fields.set("(text)", withSingleBlanks(element.text));
  return fields;
}

/** An element as a node, in either form: `<Drive/>` or `<Action ID="Drive"/>`. */
export function readNode(element: XmlElement): { id: string; category?: string; fields: Map<string, string> } {
  const { tag } = element;
  const id = takesId(tag) ? attributeOf(element, "ID") : undefined;
  if (id === undefined) return { id: tag, fields: fieldsOf(element) };
  const fields = fieldsOf(element, "ID");
  if (tag !== "SubTreePlus") return { id, category: tag, fields };
  return { id, category: "SubTree", fields: fields.set("(category)", tag) };
}

export function itemOf(element: XmlElement, { id, category, fields } = readNode(element), tree?: string): Item {
  const { line, column } = element.file.position(element.offset);
  const attributes = Object.fromEntries([...fields].filter(([key]) => key !== "name"));
  return { id, name: fields.get("name"), category, tree, line, column, attributes };
}
