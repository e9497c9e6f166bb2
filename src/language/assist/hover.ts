import { listOf } from "../../model/suggest.ts";
import { attributeOf } from "../../xml/parse.ts";
import type { Hover, Mention, NodeType, PortType, Reference } from "../language.ts";
import { keysOf, mentionAt, references } from "../symbols/index.ts";
import { type Catalog, findTreeType, typeCalled, typeOfNode } from "./catalog.ts";
import { type Cursor, cursorAt, shapeAt } from "./cursor.ts";
import { fileNameOf, kindOf, signatureOf } from "./wording.ts";

type Words = Pick<Hover, "title" | "lines">;

const ROLES: readonly (readonly [Reference["role"], string])[] = [
  ["writes", "Written by"],
  ["updates", "Read and written by"],
  ["reads", "Read by"],
  ["uses", "Used by"],
  ["passes", "Passed to"],
];

const present = (...lines: (string | false | undefined)[]) => lines.filter((line): line is string => Boolean(line));
const listed = (lead: string, names: readonly string[]) =>
  names.length > 0 && `${lead} ${listOf([...new Set(names)])}.`;

function ofType(type: NodeType): Words {
  const { id, description, origin, ports, path } = type;
  const portLine = (port: PortType) =>
    `${port.name}: ${signatureOf(port)}${port.description ? `. ${port.description}` : ""}`;
  const names = ports.map(({ name }) => name);
  return {
    title: `${id}: ${kindOf(type)}`,
    lines: present(
      description,
      ...(origin === "used" ? [listed("Ports that trees set:", names)] : ports.map(portLine)),
      origin !== "tree" && path && `Declared in ${fileNameOf(path)}.`,
    ),
  };
}

function ofPort(port: PortType, owner: NodeType | undefined): Words {
  const isOwn = owner?.origin !== "used" && owner?.ports.includes(port);
  return {
    title: isOwn ? `${port.name}: ${signatureOf(port)}` : port.name,
    lines: present(port.description, listed("Its values are", port.choices ?? []), isOwn && `A port of ${owner?.id}.`),
  };
}

function ofKey(catalog: Catalog, { source, parents, level }: Cursor, { name, start }: Mention): Words {
  const tree = level === "node" ? parents[1] : undefined;
  const all = references(catalog, source.path, start);
  const type = tree && keysOf(catalog, source, tree).find((key) => key.name === name)?.type;
  const here = tree && attributeOf(tree, "ID");
  const nodesThat = (role: Reference["role"]) =>
    all.flatMap(({ role: its, node, tree: where }) =>
      its === role && node ? `${node.name}${where === here || here === undefined ? "" : ` in ${where}`}` : [],
    );
  const isGiven = catalog.given.includes(name.replace(/^@/, ""));
  const isSet = isGiven || all.some(({ role }) => role === "writes" || role === "updates" || role === "uses");
  return {
    title: type ? `{${name}}: ${type}` : `{${name}}`,
    lines: present(
      isGiven && "Given by the program.",
      !isSet && "No node writes it.",
      ...ROLES.map(([role, lead]) => listed(lead, nodesThat(role))),
    ),
  };
}

function ofMention(catalog: Catalog, cursor: Cursor, mention: Mention): Words | undefined {
  const { source, level, element, parents } = cursor;
  const { kind, name, start } = mention;
  if (kind === "key") return ofKey(catalog, cursor, mention);
  if (kind === "port") {
    const holder = level === "port" || element?.tag === "remap" ? parents.at(-1) : element;
    const owner = holder && typeOfNode(catalog, holder, source);
    const port = owner?.ports.find((each) => each.name === name);
    return port && ofPort(port, owner);
  }
  const type = kind === "tree" ? findTreeType(catalog, name, source) : typeCalled(catalog, name, source);
  if (type === undefined) return undefined;
  const { title, lines } = ofType(type);
  const uses = kind === "tree" ? references(catalog, source.path, start).filter(({ node }) => node) : [];
  return {
    title,
    lines: present(
      ...lines,
      listed(
        "Run by",
        uses.flatMap(({ tree }) => tree ?? []),
      ),
    ),
  };
}

/** For the elements and attributes that are no node's own. */
function ofStructure(catalog: Catalog, cursor: Cursor, offset: number): Hover | undefined {
  const { tag } = cursor;
  const { structure, attributes, type } = shapeAt(catalog, cursor);
  const around = (start: number, { length }: string) =>
    offset >= start && offset <= start + length ? { start, end: start + length } : undefined;
  const inName = tag && around(tag.nameOffset, tag.name);
  if (inName) return structure && { ...inName, title: structure.tag, lines: [structure.description] };
  for (const { name, offset: start } of tag?.attributes ?? []) {
    const span = around(start, name);
    const known = span && attributes.find((each) => each.name === name);
    if (known) return { ...span, ...ofPort(known, type) };
  }
  return undefined;
}

/** What the name at an offset stands for. */
export function hover(catalog: Catalog, path: string, offset: number): Hover | undefined {
  const source = catalog.at(path);
  const cursor = source && cursorAt(source, offset);
  if (cursor === undefined) return undefined;
  const mention = mentionAt(catalog, path, offset);
  const words = mention && ofMention(catalog, cursor, mention);
  return words ? { start: mention.start, end: mention.end, ...words } : ofStructure(catalog, cursor, offset);
}
