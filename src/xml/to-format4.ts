import { parseBoolean, spelledValue } from "../blackboard/literals.ts";
import { Namesakes } from "../blackboard/namesakes.ts";
import { referencedKey } from "../blackboard/scope.ts";
import type { Definition } from "../define/definition.ts";
import { addTo } from "../model/collections.ts";
import type { NodeModel, PortModel } from "../model/description.ts";
import { refuse } from "../model/diagnostic.ts";
import { MAX_NODES } from "../model/limits.ts";
import { isPort } from "../model/ports.ts";
import { isTypeName } from "../model/release.ts";
import { builtinOf } from "./builtins.ts";
import {
  CATEGORIES,
  categoryByChildren,
  nodesBelow,
  removeAttributes,
  setAttribute,
  setType,
  typeOf,
} from "./elements.ts";
import { checkKindOf } from "./format3/counterparts.ts";
import { markAsFormat3 } from "./format3/old-names.ts";
import { isRemapping } from "./format3/subtrees.ts";
import { isXmlName } from "./markup.ts";
import { lostInCpp, lostLiterals, type Obstacle, obstaclesAt, passesThrough } from "./obstacles.ts";
import { attributeOf, type XmlElement } from "./parse.ts";

/** What is known of the nodes in the trees. */
export interface Surroundings {
  readonly definitions: readonly Definition[];
  readonly models: readonly NodeModel[];
}

/** Whether a type can be a tag, for strict readers and for BehaviorTree.CPP. */
export const fitsTag = (id: string) => isXmlName(id) && !CATEGORIES.has(id) && isTypeName(id);

const isSharing = (subtree: XmlElement) => parseBoolean(attributeOf(subtree, "_autoremap") ?? "") === true;

const isKey = (element: XmlElement, port: string) =>
  referencedKey(attributeOf(element, port) ?? "", port) !== undefined;

/** Whether no script of BehaviorTree.CPP can stand for a BlackboardCheck. */
function needsItsType(element: XmlElement, type: string): boolean {
  const kind = checkKindOf(type);
  const test = element.counterpart?.attributes.find(({ name }) => name === "if")?.value ?? "";
  // A script would compare two entries that hold `2` and `2.0` as texts.
  const hasTwoKeys = isKey(element, "value_A") && isKey(element, "value_B");
  return kind !== undefined && ((hasTwoKeys && kind !== "String") || !/^([\w =.+-]|'[^']*')*$/.test(test));
}

/** Both formats agree on a Parallel that ends at its first failure or needs only one success, unless a count is 0. */
function countsAlike(parallel: XmlElement): boolean {
  const { length } = parallel.children;
  const [successes, failures] = [
    attributeOf(parallel, "success_count") || -1,
    attributeOf(parallel, "failure_count") || 1,
  ]
    .map(Number)
    .map((count) => (count < 0 ? length + count + 1 : count));
  return successes === length ? failures > 0 : successes === 1 && (failures === 1 || failures === length);
}

/** A Switch of format 4 reads numbers and booleans as such. */
function comparesWords({ attributes }: XmlElement): boolean {
  return attributes.every(
    ({ name, value }) => !name.startsWith("case_") || !/^\s*([{\d.+-]|true|false|inf)/i.test(value),
  );
}

function respell(element: XmlElement): void {
  const { counterpart } = element;
  const type = typeOf(element);
  if (needsItsType(element, type)) markAsFormat3(element);
  else if (counterpart) {
    element.attributes = [...element.attributes.filter(({ name }) => name === "ID"), ...counterpart.attributes];
    setType(element, counterpart.id);
  }
  if (type === "Parallel" ? !countsAlike(element) : /^Switch[2-6]$/.test(type) && !comparesWords(element))
    markAsFormat3(element);
}

/** BehaviorTree.CPP 4 refuses two SubTrees of one name in a tree. They get the labels that their blackboards have. */
function nameApart(subtrees: readonly XmlElement[]): void {
  const namesakes = new Namesakes();
  for (const subtree of subtrees) {
    const name = attributeOf(subtree, "name");
    if (name === undefined) continue;
    const label = namesakes.label(name);
    if (name === "" || (label !== name && name === attributeOf(subtree, "ID")))
      removeAttributes(subtree, (attribute) => attribute.name === "name");
    else setAttribute(subtree, "name", label);
  }
}

/** BehaviorTree.CPP 4.10 refuses the form `<Action ID="Drive"/>` directly under a ReactiveSequence. */
function shortenChildren({ children }: XmlElement): void {
  for (const child of children) {
    const type = typeOf(child);
    if (type === child.tag || !fitsTag(type)) continue;
    child.tag = type;
    removeAttributes(child, ({ name }) => name === "ID");
  }
}

/** BehaviorTree.CPP 4 takes a type such as `arm.Move` only in the form `<Action ID="arm.Move"/>`. */
function lengthen(element: XmlElement, categories: ReadonlyMap<string, string>): void {
  const { tag, children } = element;
  element.tag = categories.get(tag) ?? categoryByChildren(children.length);
  setAttribute(element, "ID", tag);
}

/** Tells the ports for which empty text is no value. The editor of format 3 wrote it for each that was left out. */
function typedPorts({ definitions, models }: Surroundings): (element: XmlElement, port: string) => boolean {
  const byId = new Map(definitions.map((definition) => [definition.id, definition]));
  const modelled = new Set(
    models.flatMap(({ id, ports }) =>
      ports.flatMap(({ name, type = "" }) =>
        /^(unsigned|u?int|long|float|double|bool)/.test(type) ? `${id} ${name}` : [],
      ),
    ),
  );
  return (element, port) => {
    const type = typeOf(element);
    const { ports = {} } = byId.get(type) ?? builtinOf(type, { ...element, format: undefined }) ?? {};
    return modelled.has(`${type} ${port}`) || (Object.hasOwn(ports, port) && !ports[port].type.textual);
  };
}

/** The IDs of the trees that name a private key, run a tree that is not here, or share their blackboard with such a tree. */
function mayUsePrivateKeys(trees: ReadonlyMap<string, readonly XmlElement[]>): Map<string, "surely" | "maybe"> {
  const found = new Map<string, "surely" | "maybe">();
  const sharers = new Map<string, string[]>();
  for (const [id, nodes] of trees) {
    const isPrivate = ({ name, value }: { name: string; value: string }) =>
      value.startsWith("{_") || (name === "output_key" && value.startsWith("_"));
    if (nodes.some(({ attributes }) => attributes.some(isPrivate))) found.set(id, "surely");
    for (const node of nodes.filter((each) => each.tag === "SubTree" && isSharing(each))) {
      addTo(sharers, attributeOf(node, "ID") ?? "", id);
    }
  }
  for (const id of sharers.keys()) if (!trees.has(id)) found.set(id, "maybe");
  // The loop also visits what is added to the map.
  for (const [id, degree] of found)
    for (const outer of sharers.get(id) ?? []) if (!found.has(outer)) found.set(outer, degree);
  return found;
}

/**
 * Rewrites the nodes of `<BehaviorTree>` elements so that Tickwood runs them alike in a file of format 4, and
 * BehaviorTree.CPP 4.10 loads them. Returns what that will still refuse, or do differently.
 */
export function toFormat4(trees: readonly XmlElement[], surroundings: Surroundings): Obstacle[] {
  const nodesByTree = new Map(trees.map((tree) => [tree, nodesBelow(tree)]));
  const privateUse = mayUsePrivateKeys(
    new Map([...nodesByTree].map(([tree, nodes]) => [attributeOf(tree, "ID") ?? "", nodes])),
  );
  const isTyped = typedPorts(surroundings);
  const categories = new Map(
    surroundings.models.flatMap(({ id, category }) => (category === "SubTree" ? [] : [[id, category]])),
  );
  const obstacles: Obstacle[] = [];
  for (const [tree, nodes] of nodesByTree) {
    obstacles.push(...obstaclesAt(tree));
    nameApart(nodes.filter(({ tag }) => tag === "SubTree"));
    for (const element of nodes) {
      const type = typeOf(element);
      const use =
        type === "SubTree" && isSharing(element) ? privateUse.get(attributeOf(element, "ID") ?? "") : undefined;
      if (element.format === 3 && type !== "SubTree") {
        respell(element);
        removeAttributes(element, ({ name, value }) => value === "" && isTyped(element, name));
      } else if (element.format === 3) {
        const passesPrivateKey = element.attributes.some((port) => isRemapping(port) && !isPort(port));
        const passesNumeral = element.attributes.some((port) => isPort(port) && spelledValue(port.value) !== undefined);
        if (use || passesPrivateKey || passesNumeral || passesThrough(element)) markAsFormat3(element);
      }
      if (!isTypeName(element.tag)) lengthen(element, categories);
      if (type === "ReactiveSequence") shortenChildren(element);
      obstacles.push(...obstaclesAt(element), ...lostInCpp(element, type, use === "surely"));
    }
  }
  return obstacles.concat(lostLiterals([...nodesByTree.values()].flat()));
}

/** For each SubTree, the ports of its model that it leaves out though they have no default. BehaviorTree.CPP 4 refuses that. */
export function omittedPorts(nodes: readonly XmlElement[], models: readonly NodeModel[]): Map<XmlElement, PortModel[]> {
  const mandatory = new Map(
    models.flatMap(({ id, category, ports }) =>
      category === "SubTree" ? [[id, ports.filter((port) => isPort(port) && !port.default)]] : [],
    ),
  );
  const omitted = new Map<XmlElement, PortModel[]>();
  let count = 0;
  for (const subtree of nodes.filter((node) => node.tag === "SubTree" && !isSharing(node))) {
    const given = new Set(subtree.attributes.map(({ name }) => name));
    const ports = mandatory.get(attributeOf(subtree, "ID") ?? "")?.filter(({ name }) => !given.has(name)) ?? [];
    count += ports.length;
    if (count > MAX_NODES)
      refuse("too-large", subtree, "The SubTrees leave out over a million ports of their models. Shorten the models.");
    if (ports.length > 0) omitted.set(subtree, ports);
  }
  return omitted;
}
