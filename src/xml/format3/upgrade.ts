import { parseBoolean, parseNumber } from "../blackboard/literals.ts";
import { referencedKey } from "../blackboard/scope.ts";
import type { Definition } from "../define/definition.ts";
import type { Located } from "../model/description.ts";
import { type Diagnostic, diagnostic, refuse } from "../model/diagnostic.ts";
import { isOwnInFormat3 } from "./builtins.ts";
import { CATEGORIES, isPort, nodesBelow, nodesOf, typeOf } from "./elements.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlElement } from "./parse.ts";
import { readModels } from "./read-models.ts";

const NEW_TYPES = new Map([
  ["SequenceStar", "SequenceWithMemory"],
  ["FallbackStar", "Fallback"],
  ["RetryUntilSuccesful", "RetryUntilSuccessful"],
  ["SubTreePlus", "SubTree"],
]);
const NEW_ATTRIBUTES = new Map([
  ["Parallel success_threshold", "success_count"],
  ["Parallel failure_threshold", "failure_count"],
  ["SubTree __autoremap", "_autoremap"],
]);

/** Changes an attribute, or adds it with no place in the file. */
export function setAttribute(element: XmlElement, name: string, value: string): void {
  const attribute = findAttribute(element, name);
  if (attribute) attribute.value = value;
  else element.attributes = [...element.attributes, { name, value, offset: element.offset, end: -1 }];
}

function remove(element: XmlElement, unwanted: (attribute: { name: string; value: string }) => boolean): void {
  if (element.attributes.some(unwanted))
    element.attributes = element.attributes.filter((attribute) => !unwanted(attribute));
}

function setType(element: XmlElement, type: string): void {
  if (CATEGORIES.has(element.tag)) setAttribute(element, "ID", type);
  else element.tag = type;
}

function oldName(old: string, name: string, at: Located): Diagnostic {
  return diagnostic("warning", "old-name", at, `${old} is now called ${name}.`);
}

/** Gives a node and its attributes their present names. Early releases of format 4 still took the old ones. */
export function rename(element: XmlElement, warnings?: Diagnostic[]): void {
  const old = typeOf(element);
  const type = NEW_TYPES.get(old) ?? old;
  if (type !== old) {
    setType(element, type);
    warnings?.push(oldName(old, type, element));
  }
  if (type !== "Parallel" && type !== "SubTree") return;
  for (const attribute of element.attributes) {
    const name = NEW_ATTRIBUTES.get(`${type} ${attribute.name}`);
    if (name === undefined || findAttribute(element, name)) continue;
    warnings?.push(oldName(attribute.name, name, { file: element.file, offset: attribute.offset }));
    attribute.name = name;
  }
}

const inBraces = (key: string) => (key.startsWith("{") ? key : `{${key}}`);

/** A plain `<SubTree>` either shares its parent's blackboard, or remaps to keys that stand without braces. */
function upgradeRemapping(element: XmlElement): void {
  const sharing = findAttribute(element, "__shared_blackboard");
  if (sharing && parseBoolean(sharing.value)) {
    sharing.name = "_autoremap";
    remove(element, isPort);
  } else {
    remove(element, ({ name, value }) => name === "__shared_blackboard" || value === "");
    for (const port of element.attributes.filter(isPort)) port.value = inBraces(port.value);
  }
}

const LITERALS: Readonly<Record<string, string>> = {
  String: "a text with only one kind of quotes",
  Bool: "true or false",
};

/** One side of a BlackboardCheck, in the script language. */
function operand(element: XmlElement, port: string, kind: string): string {
  const text = attributeOf(element, port) ?? "";
  const key = referencedKey(text, port);
  const quote = text.includes("'") ? '"' : "'";
  if (key !== undefined) {
    if (/^[_\p{L}]\p{XIDC}*$/u.test(key)) return key;
  } else if (kind === "String") {
    if (!text.includes(quote)) return quote + text + quote;
  } else {
    const value = kind === "Bool" ? parseBoolean(text) : parseNumber(text);
    if (value !== undefined) return String(value);
  }
  const fix = `Give it a {key} of letters, digits and underscores, or ${LITERALS[kind] ?? "a number"}.`;
  refuse("bad-literal", element, `<BlackboardCheck${kind}> cannot compare ${port}="${text}". ${fix}`);
}

function upgradeCheck(element: XmlElement, kind: string): void {
  const test = `${operand(element, "value_A", kind)} == ${operand(element, "value_B", kind)}`;
  const mismatch = attributeOf(element, "return_on_mismatch") || "FAILURE";
  remove(element, isPort);
  setType(element, "Precondition");
  setAttribute(element, "if", test);
  setAttribute(element, "else", mismatch);
  setAttribute(element, "_format", "3");
}

/** Keeps what a built-in node did in format 3. `_format="3"` marks those that format 4 has no other words for. */
function upgradeBuiltin(element: XmlElement, type: string): void {
  const check = /^BlackboardCheck(Int|Double|String|Bool)$/.exec(type);
  if (check) upgradeCheck(element, check[1]);
  else if (type === "SequenceStar" || isOwnInFormat3(type, element)) setAttribute(element, "_format", "3");
  else if (type === "Repeat" || type === "RetryUntilSuccessful" || type === "RetryUntilSuccesful") {
    const rounds = attributeOf(element, type === "Repeat" ? "num_cycles" : "num_attempts");
    if (!(Number(rounds) <= 1)) setAttribute(element, "_format", "3");
  } else if (type === "RoundRobin") setAttribute(element, "wrap_around", attributeOf(element, "wrap_around") ?? "true");
  else if (type === "SetBlackboard") {
    const target = findAttribute(element, "output_key");
    if (target) target.value = referencedKey(target.value, target.name) ?? target.value;
  } else if (type === "Parallel") {
    // The first Parallel had one threshold, and failed only once that was out of reach.
    const threshold = findAttribute(element, "threshold");
    if (threshold === undefined) return;
    threshold.name = "success_count";
    setAttribute(element, "failure_count", "-1");
  }
}

/** Format 3 ran a subtree with no defaults: those in its model only served the editor, and are kept as a note. */
function upgradeSubtreeModel(model: XmlElement): void {
  model.tag = "SubTree";
  model.children = model.children.filter((port) => !attributeOf(port, "name")?.startsWith("__"));
  for (const port of model.children) {
    const fallback = findAttribute(port, "default");
    if (fallback && !findAttribute(port, "_default")) fallback.name = "_default";
  }
}

/** The output ports of each type of node that has a definition or a model. */
function knownOutputs(root: XmlElement, definitions: readonly Definition[]): Map<string, Set<string>> {
  const outputs = new Map<string, Set<string>>();
  for (const { id, category, ports } of readModels(root)) {
    if (category !== "SubTree")
      outputs.set(id, new Set(ports.flatMap((port) => (port.direction === "output" ? port.name : []))));
  }
  for (const { id, ports = {} } of definitions) {
    outputs.set(id, new Set(Object.keys(ports).filter((name) => ports[name].direction === "output")));
  }
  return outputs;
}

/** Turns the elements of a format 3 file into those of a format 4 file that does the same. */
export function upgradeFormat3(root: XmlElement, definitions: readonly Definition[] = []): void {
  for (const section of childrenNamed(root, "TreeNodesModel")) {
    for (const model of section.children) if (model.tag.startsWith("SubTree")) upgradeSubtreeModel(model);
  }
  const outputsById = knownOutputs(root, definitions);
  // A tree's ID also served as a type of node, unless a node had that name, as it must if the tree itself places it.
  const callable = new Set(
    childrenNamed(root, "BehaviorTree").flatMap((tree) => {
      const id = attributeOf(tree, "ID");
      return id === undefined || outputsById.has(id) || nodesBelow(tree).some((node) => typeOf(node) === id) ? [] : id;
    }),
  );
  const hasPrivateKeys = /\{_|output_key\s*=\s*["']_/.test(root.file.text);
  for (const element of nodesOf(root)) {
    const type = typeOf(element);
    const outputs = outputsById.get(type);
    for (const port of element.attributes) {
      if (!isPort(port)) continue;
      if (port.value === "=") port.value = `{${port.name}}`;
      else if (port.value[0] === "$") port.value = port.value.replace(/^\$(?=\{[^{}]+\}$)/, "");
      if (outputs?.has(port.name) && port.value !== "") port.value = inBraces(port.value);
    }
    if (callable.has(type) && element.children.length === 0) {
      element.tag = "SubTree";
      setAttribute(element, "ID", type);
    }
    if (element.tag === "SubTree") upgradeRemapping(element);
    else if (type !== "SubTreePlus" && !CATEGORIES.has(element.tag)) remove(element, ({ name }) => name === "ID");
    rename(element);
    upgradeBuiltin(element, type);
    if (!hasPrivateKeys) continue;
    const sharesAll = parseBoolean(attributeOf(element, "_autoremap") ?? "") && !element.attributes.some(isPort);
    if (sharesAll) setAttribute(element, "_format", "3");
  }
  setAttribute(root, "BTCPP_format", "4");
}
