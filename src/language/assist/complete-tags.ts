import { escapeAttribute } from "../../xml/escape.ts";
import { isXmlName } from "../../xml/markup.ts";
import { attributeOf } from "../../xml/parse.ts";
import type { Completion, Completions, NodeType, PortType } from "../language.ts";
import { type Catalog, nodeTypes } from "./catalog.ts";
import { type Cursor, endTagOf } from "./cursor.ts";
import { structuresAt } from "./grammar.ts";
import { kindOf } from "./wording.ts";
import { type Usage, usagesOf } from "./written-types.ts";

/** An element that may be started. */
interface Start extends Omit<Completion, "text" | "cursor"> {
  readonly tag: string;
  /** The `ID` that belongs to it. */
  readonly id?: string;
  readonly needed: readonly PortType[];
  readonly holdsElements: boolean;
}

const ORDER: readonly NodeType["origin"][] = ["defined", "code", "model", "used", "built-in", "tree", "nav2"];

/** A model does not say which ports a node needs, so these are the inputs without a default that no tree leaves out. */
function neededPorts(catalog: Catalog, { source }: Cursor, type: NodeType, usage: Usage | undefined): PortType[] {
  if (type.origin === "tree" && !catalog.findModel(type.id, source, true)) return [];
  const isAlwaysSet = ({ name }: PortType) => usage === undefined || usage.ports.get(name) === usage.count;
  return type.ports.filter(
    (port) => port.isRequired ?? (port.direction !== "output" && port.default === undefined && isAlwaysSet(port)),
  );
}

/** The types that may stand at a cursor, the project's own first. The word that is being `typed` does not count as a type. */
export function typesToOffer(catalog: Catalog, { source, parents }: Cursor, typed: string): NodeType[] {
  const around = parents[1]?.tag === "BehaviorTree" ? attributeOf(parents[1], "ID") : undefined;
  const isOffered = ({ id, origin }: NodeType) =>
    origin === "tree" ? id !== around : origin !== "used" || id !== typed || usagesOf(catalog).get(id)?.count !== 1;
  return nodeTypes(catalog, source)
    .filter(isOffered)
    .sort((a, b) => ORDER.indexOf(a.origin) - ORDER.indexOf(b.origin));
}

function startsAt(catalog: Catalog, cursor: Cursor): Start[] {
  const { level, source, tag } = cursor;
  const structures = structuresAt(level, source.format).map(
    ({ tag, description, holdsElements, attributes }): Start => {
      const needed = attributes.filter(({ isRequired }) => isRequired);
      return { label: tag, kind: "node", description, tag, needed, holdsElements };
    },
  );
  if (level !== "node") return structures;
  const usages = usagesOf(catalog);
  const nodes = typesToOffer(catalog, cursor, tag?.name ?? "").map((type): Start => {
    const { id, category, description } = type;
    const isTree = category === "SubTree";
    return {
      label: id,
      kind: isTree ? "tree" : "node",
      detail: kindOf(type),
      description,
      ...(isTree || !isXmlName(id) ? { tag: category, id } : { tag: id }),
      needed: neededPorts(catalog, cursor, type, isTree ? undefined : usages.get(id)),
      holdsElements: category === "Control" || category === "Decorator",
    };
  });
  return [...nodes, ...structures];
}

/** How much of an element is still to be written. */
interface Wanted {
  readonly opening: "<" | "";
  readonly attributes: boolean;
  readonly ending: boolean;
}

function write({ tag, id, needed, holdsElements, ...item }: Start, wanted: Wanted, format: 3 | 4): Completion {
  let text = wanted.opening + tag + (id === undefined ? "" : ` ID="${escapeAttribute(id)}"`);
  let cursor: number | undefined;
  for (const { name } of wanted.attributes ? needed : []) {
    const value = name === "BTCPP_format" ? format : "";
    text += ` ${name}="${value}"`;
    if (value === "") cursor ??= text.length - 1;
  }
  if (!wanted.ending) return { ...item, text, cursor };
  return holdsElements
    ? { ...item, text: `${text}></${tag}>`, cursor: cursor ?? text.length + 1 }
    : { ...item, text: `${text}/>`, cursor };
}

/** For a cursor in the name of a start tag, or between tags. */
export function completeStartTag(catalog: Catalog, cursor: Cursor): Completions {
  const { text, offset, tag, element, parents, source } = cursor;
  const isBare = tag === undefined || tag.attributes.length === 0;
  const nameEnd = tag ? tag.nameOffset + tag.name.length : offset;
  // Editors add the ">" by themselves.
  const takesBracket = tag?.end === nameEnd + 1 && tag.isFinished;
  const isUnclosed = tag?.kind !== "empty" && (!element || (!endTagOf(element) && element.children.length === 0));
  const ending = isBare && isUnclosed && (takesBracket || !tag?.isFinished);
  const wanted: Wanted = { opening: tag ? "" : "<", attributes: isBare, ending };
  const items = startsAt(catalog, cursor).map((start) => write(start, wanted, source.format));
  const parent = parents.at(-1);
  if (ending && parent !== undefined && !endTagOf(parent))
    items.unshift({ label: `/${parent.tag}`, kind: "node", text: `${wanted.opening}/${parent.tag}>` });
  let start = tag?.nameOffset ?? offset;
  while (tag === undefined && /[\p{L}\d_]/u.test(text.charAt(start - 1))) start--;
  return { start, end: ending && takesBracket ? nameEnd + 1 : nameEnd, items };
}

export function completeEndTag({ tag, parents }: Cursor): Completions | undefined {
  const parent = parents.at(-1);
  if (tag === undefined || parent === undefined) return undefined;
  const item: Completion = { label: parent.tag, kind: "node", text: parent.tag + (tag.isFinished ? "" : ">") };
  return { start: tag.nameOffset, end: tag.nameOffset + tag.name.length, items: [item] };
}
