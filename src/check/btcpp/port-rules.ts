import { SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import { keyOfPort, readsAsPort } from "../../model/release.ts";
import { scriptProblem } from "../../model/release-scripts.ts";
import { cppType, wantedOf, wantedOfList } from "../../model/release-types.ts";
import { formatPosition } from "../../model/source.ts";
import { counted, didYouMean, listOf } from "../../model/suggest.ts";
import { NEW_ATTRIBUTES } from "../../xml/format3/old-names.ts";
import { isFromCode } from "../../xml/model-rank.ts";
import { findAttribute, type XmlAttribute } from "../../xml/parse.ts";
import type { Refusals, WrittenNode } from "./refusals.ts";
import type { Registered, RegisteredPort } from "./registry.ts";

const SCRIPTS: readonly string[] = SCRIPT_ATTRIBUTES;

/** A model that is not from code may be the one at fault. */
function doubtOf({ model, isBuiltin }: Registered): string {
  if (isBuiltin || model.file === undefined || isFromCode(model)) return "";
  return ` If its model at ${formatPosition(model.file.position(model.offset ?? 0))} is out of date, correct the model.`;
}

function adviceOnPort(name: string, type: Registered, { release }: Refusals): string {
  const names = [...type.ports.keys()];
  const { id } = type.model;
  const renamed = [...NEW_ATTRIBUTES].flatMap(([old, modern]) =>
    old === `${id} ${name}` ? modern : modern === name ? old.slice(id.length + 1) : [],
  );
  const other = renamed.find((port) => type.ports.has(port));
  if (other) return `Write ${other}.`;
  if (SCRIPTS.includes(name)) return "It has no scripts, so use a condition node.";
  const slip = didYouMean(name, [...names, "name", ...(release.format === 4 ? SCRIPTS : [])]).trim();
  return `${slip || "Remove it."} ${names.length === 0 ? "It has no ports" : `Its ports are ${listOf(names)}`}.${doubtOf(type)}`;
}

function checkScript(node: WrittenNode, attribute: XmlAttribute, refusals: Refusals): void {
  const problem = scriptProblem(refusals.release.target, attribute.value);
  if (problem) refusals.atLoad("bad-script", node, attribute, () => [`has a bad script in ${attribute.name}`, problem]);
  const capital = /\b(True|False)\b(?!\s*:=)/.exec(attribute.value.replace(/'[^']*'|"[^"]*"/g, ""))?.[0];
  if (problem || capital === undefined || refusals.given.has(capital)) return;
  refusals.problems.atNode("warning", "unwritten-key", node, attribute, () => {
    return `reads ${capital}, which ${refusals.release.name} takes for an entry, and throws if that is unset. Write ${capital.toLowerCase()}.`;
  });
}

function checkCount(node: WrittenNode, attribute: XmlAttribute, refusals: Refusals): void {
  const { length } = node.description.children;
  const count = Number.parseInt(attribute.value, 10);
  // Format 3 lets a count that is too far below 0 wrap around.
  if (!(count > length || (refusals.release.format === 3 && count < -length - 1))) return;
  const problem = `has ${attribute.name}="${attribute.value}" but ${counted(length, "child", "children")}`;
  refusals.atTick(node, undefined, () => [problem, `Write ${length} or less, or -1 for all.`]);
}

function checkValue(node: WrittenNode, attribute: XmlAttribute, type: Registered, refusals: Refusals): void {
  const { release } = refusals;
  const { name, value } = attribute;
  const port = type.ports.get(name) as RegisteredPort;
  // A status is only converted when it is read.
  const convertsAtLoad = release.convertsAtLoad && port.cppType !== "NodeStatus";
  // The conversion at load comes before a lone = or blanks around the braces are understood.
  const isConverted = convertsAtLoad && (port.cppType !== undefined ? !/^\{.+\}$/s.test(value) : value === "=");
  if (!isConverted && keyOfPort(release, name, value) !== undefined) return;
  const wanted = port.list
    ? wantedOfList(release.target, cppType(port.list) as string, value)
    : port.cppType && wantedOf(release.target, port.cppType, value);
  if (wanted) {
    const remove = value === "" && port.neededAt === undefined ? "Remove it, or write" : "Write";
    const explain = (): [string, string] => [
      `gives "${name}", ${port.list ? "a list" : `of the type ${port.type}`}, ${value === "" ? "an empty value" : `the value "${value.slice(0, 60)}"`}`,
      `${remove} ${port.direction === "output" ? "a {key} for this output" : `${wanted}, or a {key}`}.${doubtOf(type)}`,
    ];
    if (convertsAtLoad) refusals.atLoad("bad-literal", node, attribute, explain);
    else if (port.neededAt || port.holds) refusals.atTick(node, attribute, explain);
  } else if (port.holds === "count") checkCount(node, attribute, refusals);
  else if (port.holds === "key" && value === "")
    refusals.atLoad("bad-literal", node, attribute, () => [`has an empty "${name}"`, "Name an entry."]);
  else if (port.holds === "script" && value !== "" && keyOfPort(release, name, value) === undefined)
    checkScript(node, attribute, refusals);
}

/** Tickwood runs this as the earlier patches of 3.8 did. */
function checkOutputKey(node: WrittenNode, { release, problems }: Refusals): void {
  const attribute = findAttribute(node.description, "output_key");
  const key = attribute && keyOfPort(release, attribute.name, attribute.value);
  if (key === undefined) return;
  problems.atNode("warning", "format3-value", node, attribute, () => {
    return `reads the name of the entry to write from {${key}}, since BehaviorTree.CPP 3.8.7, and throws if that is unset. To write ${key} itself, use output_key="${key}".`;
  });
}

function checkNeeded(node: WrittenNode, { ports }: Registered, refusals: Refusals): void {
  for (const { name, neededAt } of ports.values()) {
    if (neededAt === undefined || findAttribute(node.description, name)) continue;
    const explain = (): [string, string] => [`lacks the port "${name}"`, "Add it."];
    if (neededAt === "load") refusals.atLoad("missing-input", node, undefined, explain);
    else refusals.atTick(node, undefined, explain);
  }
}

/** The attribute by which a SubTree shares its parent's entries. */
export function sharingOf({ description }: WrittenNode, { release }: Refusals): XmlAttribute | undefined {
  const old = description.tag === "SubTreePlus" ? "__autoremap" : "__shared_blackboard";
  return findAttribute(description, release.format === 4 ? "_autoremap" : old);
}

/** What a release asks of a node's attributes when it creates the node. */
export function checkAttributes(node: WrittenNode, refusals: Refusals): void {
  const { release, registry } = refusals;
  // 4.5 lets a tree have the ID of a node, and then holds its SubTrees to the ports of that node.
  const type = node.isSubtree && release.target !== "btcpp-4.5" ? undefined : registry.find(node.id);
  const sharing = node.isSubtree && sharingOf(node, refusals);
  if (sharing && wantedOf(release.target, "bool", sharing.value))
    refusals.atLoad("bad-literal", node, sharing, () => [
      `has ${sharing.name}="${sharing.value}"`,
      "Write true or false.",
    ]);
  let lacksPort = false;
  for (const attribute of node.description.attributes) {
    const { name } = attribute;
    if (release.format === 4 && SCRIPTS.includes(name)) checkScript(node, attribute, refusals);
    else if (type === undefined || !readsAsPort(release, name)) continue;
    else if (type.ports.has(name)) checkValue(node, attribute, type, refusals);
    else if (!type.model.hasUnknownPorts) {
      lacksPort = true;
      refusals.atLoad("unknown-port", node, attribute, () => [
        `sets the unknown port "${name}"`,
        adviceOnPort(name, type, refusals),
      ]);
    }
  }
  if (node.id === "SetBlackboard" && release.format === 3) checkOutputKey(node, refusals);
  // A misspelt port is one fault, and not two.
  if (type?.isBuiltin && !lacksPort && !node.isSubtree) checkNeeded(node, type, refusals);
}
