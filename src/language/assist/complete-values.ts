import { cppType } from "../../model/release-types.ts";
import type { Span } from "../../model/text-edit.ts";
import { isSubtreeTag, MAIN_TREE } from "../../xml/elements.ts";
import { escapeAttribute } from "../../xml/escape.ts";
import type { LooseAttribute } from "../../xml/loose/tags.ts";
import type { Completion, Completions, NodeType, PortType } from "../language.ts";
import { type Catalog, nodeTypes } from "./catalog.ts";
import { keysToOffer } from "./complete-keys.ts";
import { typesToOffer } from "./complete-tags.ts";
import { type Cursor, shapeAt } from "./cursor.ts";
import { kindOf } from "./wording.ts";

const COMMON_TYPES = ["bool", "int", "unsigned int", "double", "std::string"];
const IN_SCRIPT_NAME = /[\p{L}\p{N}_@]/u;
const IN_KEY = /[^{}\s]/;
/** These take no enum. Any other type may be one. */
const NO_ENUM = /^(bool|float|double|string|NodeStatus)$|<|::msg::/;

const literal = (label: string, detail?: string): Completion => ({ label, kind: "value", text: label, detail });

function named(type: NodeType): Completion {
  const { id, origin, description } = type;
  return { label: id, kind: origin === "tree" ? "tree" : "node", text: id, detail: kindOf(type), description };
}

/** What the attributes that name a tree, a type of node or a type of port may hold. */
function namesFor(catalog: Catalog, cursor: Cursor, { name, value }: LooseAttribute): Completion[] | undefined {
  const { level, source } = cursor;
  const tag = cursor.tag?.name ?? "";
  if (level === "port" && name === "type") {
    const ports = nodeTypes(catalog, source).flatMap(({ origin, ports }) => (origin === "tree" ? [] : ports));
    const types = ports.flatMap(({ type }) => (type && type !== value ? type : []));
    return [...new Set([...COMMON_TYPES, ...types])].map((type) => literal(type));
  }
  const isId = name === "ID" && (level === "node" || level === "model");
  if (!isId && !(level === "file" && name === MAIN_TREE)) return undefined;
  const wantsTree = !isId || isSubtreeTag(tag);
  const isLeaf = (category: string) => category === "Action" || category === "Condition";
  // The uses of a type do not show exactly what it is.
  const fits = ({ category, origin }: NodeType) =>
    origin === "used" ? isLeaf(category) === isLeaf(tag) : level === "node" && category === tag;
  const types = typesToOffer(catalog, cursor, level === "node" ? value : "");
  return types.filter((type) => (wantsTree ? type.origin === "tree" : fits(type))).map(named);
}

function wordAround({ text, offset }: Cursor, within: Span, inWord: RegExp): Span {
  let [start, end] = [offset, offset];
  while (start > within.start && inWord.test(text[start - 1])) start--;
  while (end < within.end && inWord.test(text[end])) end++;
  return { start, end };
}

function literalsFor({ enums }: Catalog, port: PortType | undefined): Completion[] {
  if (port?.choices) return port.choices.map((choice) => literal(choice));
  const mayBeEnum = port?.direction !== "output" && !NO_ENUM.test(cppType(port?.type) ?? "");
  return mayBeEnum ? enums.map((name) => literal(name, "enum")) : [];
}

function completeWithin(
  catalog: Catalog,
  cursor: Cursor,
  attribute: LooseAttribute,
  whole: Span,
): Completions | undefined {
  const { text, offset, source, level, parents, tag } = cursor;
  const names = namesFor(catalog, cursor, attribute);
  if (names !== undefined) return { ...whole, items: names };
  const { attributes, type } = shapeAt(catalog, cursor);
  const port = attributes.find(({ name }) => name === attribute.name);
  const isPort = port === undefined ? !attribute.name.startsWith("_") : type?.ports.includes(port);
  if (level !== "node" || !(isPort || port?.isScript))
    return { ...whole, items: (port?.choices ?? []).map((choice) => literal(choice)) };

  function keys(span: Span, spell = (name: string) => name): Completion[] {
    const name = text.slice(span.start, span.end);
    const typed = { name, offset, type: port?.isScript || port?.namesKey ? undefined : port?.type };
    return keysToOffer(catalog, source, parents[1], typed).map(({ name, type, origin }) => ({
      label: name,
      kind: "key",
      text: spell(name),
      detail: type ?? origin,
    }));
  }

  const before = text.slice(whole.start, offset);
  if (/^\s*\$?\{[^{}]*$/.test(before)) {
    const span = wordAround(cursor, whole, IN_KEY);
    const closing = text.slice(span.end, whole.end).includes("}") ? "" : "}";
    return { ...span, items: keys(span, (name) => name + closing) };
  }
  if (port?.isScript) {
    if (before.replace(/&apos;|&quot;|"/g, "'").split("'").length % 2 === 0) return undefined;
    const span = wordAround(cursor, whole, IN_SCRIPT_NAME);
    const words = [...catalog.enums.map((name) => literal(name, "enum")), literal("true"), literal("false")];
    return {
      ...span,
      items: [...keys(span).filter(({ label }) => /^@?[\p{L}_][\p{L}\p{N}_]*$/u.test(label)), ...words],
    };
  }
  if (port?.namesKey || (source.format === 3 && tag?.name === "SubTree")) return { ...whole, items: keys(whole) };
  return { ...whole, items: [...literalsFor(catalog, port), ...keys(whole, (name) => `{${name}}`)] };
}

/** For a cursor in an attribute's value. A quote that is missing is added. */
export function completeValue(catalog: Catalog, cursor: Cursor, attribute: LooseAttribute): Completions | undefined {
  const { start, end, quote } = attribute.written as NonNullable<LooseAttribute["written"]>;
  const found = completeWithin(catalog, cursor, attribute, { start, end });
  if (found === undefined) return undefined;
  const opening = quote === "" && found.start === start ? '"' : "";
  const closing = opening || (attribute.end === end && found.end === end ? quote : "");
  const spell = (item: Completion) => ({ ...item, text: opening + escapeAttribute(item.text, quote || '"') + closing });
  return { ...found, items: found.items.map(spell) };
}
