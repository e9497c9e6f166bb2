import { parseBoolean } from "../../blackboard/literals.ts";
import { referencedKey } from "../../blackboard/scope.ts";
import type { Definition } from "../../define/definition.ts";
import type { NodeModel } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { isPort } from "../../model/ports.ts";
import { parseMismatch, READERS } from "../../nodes/format3/readers.ts";
import { isOwnInFormat3 } from "../builtins.ts";
import {
  CATEGORIES,
  isSubtreeTag,
  modelElementsOf,
  nodesBelow,
  placeOf,
  removeAttributes,
  setAttribute,
  typeOf,
} from "../elements.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlElement } from "../parse.ts";
import { readModels } from "../read-models.ts";
import { checkKindOf, counterpartOf } from "./counterparts.ts";
import { markAsFormat3 } from "./old-names.ts";
import { inBraces, isRemapping, upgradeSubtree, upgradeSubtreeModel, withoutDollar } from "./subtrees.ts";

/** Whether a text may name a key that starts with `_`, which is private in format 4. */
const mayHavePrivateKeys = (text: string) => /\{_|output_key\s*=\s*["']_/.test(text);

/** The output ports of each type of node that has a definition or a model. */
function knownOutputs(
  root: XmlElement,
  definitions: readonly Definition[],
  models: readonly NodeModel[],
): Map<string, Set<string>> {
  const outputs = new Map<string, Set<string>>();
  for (const { id, category, ports } of [...readModels(root), ...models]) {
    if (category !== "SubTree")
      outputs.set(id, new Set(ports.flatMap((port) => (port.direction === "output" ? port.name : []))));
  }
  for (const { id, ports = {} } of definitions) {
    outputs.set(id, new Set(Object.keys(ports).filter((name) => ports[name].direction === "output")));
  }
  return outputs;
}

function upgradeReferences(element: XmlElement, type: string, outputs: ReadonlySet<string> | undefined): void {
  if (!CATEGORIES.has(element.tag)) removeAttributes(element, ({ name }) => name === "ID");
  for (const port of element.attributes) {
    if (!isPort(port)) continue;
    port.value = port.value === "=" ? `{${port.name}}` : withoutDollar(port.value);
    if (outputs?.has(port.name) && port.value !== "") port.value = inBraces(port.value);
    if (type === "SetBlackboard" && port.name === "output_key")
      port.value = referencedKey(port.value, port.name) ?? port.value;
  }
}

/** BehaviorTree.CPP 3 passes over a value that a BlackboardCheck cannot read, which is rarely what its author meant. */
function checkLiterals(element: XmlElement, type: string, problems: Diagnostic[]): void {
  const kind = checkKindOf(type);
  if (kind === undefined) return;
  for (const name of ["value_A", "value_B", "return_on_mismatch"]) {
    const port = findAttribute(element, name);
    const text = port?.value ?? "";
    const isStatus = name[0] === "r";
    const value = isStatus ? text === "" || parseMismatch(text) : port && READERS[kind].parse(text, new Map());
    if (value !== undefined || referencedKey(text, name)) continue;
    const problem = isStatus
      ? "is not a status, so a mismatch is FAILURE. Write SUCCESS, FAILURE or RUNNING"
      : `is not a valid ${READERS[kind].name}, so it never matches. Give it one, or a {key}`;
    const message = `<${type}> has ${port ? `${name}="${text}", which ${problem}` : `no ${name}, so it never matches. Add it`}.`;
    problems.push(diagnostic("warning", "format3-value", port ? placeOf(element, port) : element, message));
  }
}

/**
 * Makes the keys, subtrees and models of a format 3 file mean the same in the terms of format 4. Other nodes keep their
 * names and ports, so that messages and pictures show what the file has. Returns the problems of each `<BehaviorTree>`.
 */
export function upgradeFormat3(
  root: XmlElement,
  definitions: readonly Definition[] = [],
  models: readonly NodeModel[] = [],
): Map<XmlElement, Diagnostic[]> {
  for (const model of modelElementsOf(root)) if (isSubtreeTag(model.tag)) upgradeSubtreeModel(model);
  const outputsById = knownOutputs(root, definitions, models);
  const trees = childrenNamed(root, "BehaviorTree");
  // A tree's ID also served as a type of node, unless a node had that name, as it must if the tree itself places it.
  const callable = new Set(
    trees.flatMap((tree) => {
      const id = attributeOf(tree, "ID");
      return id === undefined || outputsById.has(id) || nodesBelow(tree).some((node) => typeOf(node) === id) ? [] : id;
    }),
  );
  const hasPrivateKeys = mayHavePrivateKeys(root.file.text);
  const roundRobin = definitions.findLast(({ id }) => id === "RoundRobin");

  function upgradeNode(element: XmlElement, problems: Diagnostic[]): void {
    const type = typeOf(element);
    const callsTree = callable.has(type) && element.children.length === 0;
    element.format = 3;
    if (callsTree) setAttribute(element, "ID", type);
    if (callsTree || isSubtreeTag(type)) {
      upgradeSubtree(element, problems);
      const sharesAll = parseBoolean(attributeOf(element, "_autoremap") ?? "") && !element.attributes.some(isRemapping);
      if (sharesAll && hasPrivateKeys) markAsFormat3(element);
      return;
    }
    upgradeReferences(element, type, outputsById.get(type));
    checkLiterals(element, type, problems);
    if (isOwnInFormat3(type, element)) markAsFormat3(element);
    // Nav2's always wrapped around in those days.
    if (type === "RoundRobin" && (roundRobin === undefined || "wrap_around" in roundRobin.ports))
      setAttribute(element, "wrap_around", attributeOf(element, "wrap_around") ?? "true");
    element.counterpart = counterpartOf(element, type);
  }

  return new Map(
    trees.map((tree) => {
      const problems: Diagnostic[] = [];
      for (const element of nodesBelow(tree)) upgradeNode(element, problems);
      return [tree, problems];
    }),
  );
}
