import { oncePer } from "../../model/collections.ts";
import type { NodeCategory, NodeModel } from "../../model/description.ts";
import { isPort } from "../../model/ports.ts";
import { CATEGORIES, categoryByChildren, isSubtreeTag, nodesOf, typeOf } from "../../xml/elements.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import type { NodeType, PortType } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { keysOf } from "../symbols/index.ts";
import { portTypeOf } from "./node-types.ts";

/** How trees write one type of node. */
export interface Usage {
  count: number;
  mostChildren: number;
  /** The one that a file names, as in `<Condition ID="…">`. */
  category?: NodeCategory;
  /** How many of the nodes set each port. */
  readonly ports: Map<string, number>;
}

function add(all: Map<string, Usage>, id: string, more: Usage): void {
  const usage = all.get(id) ?? { count: 0, mostChildren: 0, ports: new Map<string, number>() };
  usage.count += more.count;
  usage.mostChildren = Math.max(usage.mostChildren, more.mostChildren);
  usage.category ??= more.category;
  for (const [name, count] of more.ports) usage.ports.set(name, (usage.ports.get(name) ?? 0) + count);
  all.set(id, usage);
}

const usagesIn = oncePer(({ root }: Source): ReadonlyMap<string, Usage> => {
  const found = new Map<string, Usage>();
  for (const node of nodesOf(root)) {
    const { tag, children, attributes, file, end } = node;
    const id = typeOf(node);
    const isHalfTyped = children.length === 0 && file.text[end - 1] !== ">";
    if (isHalfTyped || isSubtreeTag(tag) || CATEGORIES.has(id) || id === "" || tag === "remap") continue;
    const category = CATEGORIES.has(tag) ? (tag as NodeCategory) : undefined;
    const ports = new Map(attributes.filter(isPort).map(({ name }) => [name, 1]));
    add(found, id, { count: 1, mostChildren: children.length, category, ports });
  }
  return found;
});

/** By ID, the types that the project's trees use. */
export function usagesOf(sources: Sources): Map<string, Usage> {
  const all = new Map<string, Usage>();
  for (const source of sources.all()) for (const [id, usage] of usagesIn(source)) add(all, id, usage);
  return all;
}

/** A type that nothing describes, as far as its uses show it. */
export function usedType(id: string, { category, mostChildren, ports }: Usage): NodeType {
  return {
    id,
    category: category ?? categoryByChildren(mostChildren),
    origin: "used",
    ports: [...ports.keys()].map((name) => ({ name, direction: "inout" })),
  };
}

function portsOfTree(sources: Sources, source: Source, tree: XmlElement, model: NodeModel | undefined): PortType[] {
  const modelled = model?.ports.map((port) => ({ ...portTypeOf(port), isRequired: port.default === undefined }));
  if (modelled?.length) return modelled;
  // A key with @ is the same everywhere, and needs no port.
  const keys = keysOf(sources, source, tree).filter(({ name }) => !name.startsWith("@"));
  return keys.map(({ name, type, isRead, isWritten }) =>
    portTypeOf({ name, type, direction: !isWritten ? "input" : isRead ? "inout" : "output" }),
  );
}

/** A tree as a type of node. Its ports take a walk through all that it runs, so they wait until they are asked for. */
export function treeType(sources: Sources, id: string, source: Source, tree: XmlElement, model?: NodeModel): NodeType {
  let ports: PortType[] | undefined;
  return {
    id,
    category: "SubTree",
    origin: "tree",
    description: attributeOf(tree, "_description"),
    get ports() {
      ports ??= portsOfTree(sources, source, tree, model);
      return ports;
    },
    path: source.path,
  };
}
