import { Literal } from "../blackboard/keys.ts";
import { showValue } from "../blackboard/literals.ts";
import type { PortType } from "../blackboard/port-type.ts";
import type { Port } from "../blackboard/ports.ts";
import { keyOnPort, type Scope } from "../blackboard/scope.ts";
import { any } from "../blackboard/value-types.ts";
import type { Binding, NodeRecord } from "../engine/node-record.ts";
import type { Attribute } from "../model/description.ts";
import { freeze } from "../model/plain-data.ts";
import { messageOf } from "../model/text.ts";
import { type Problems, spellKeyProp } from "./problems.ts";

export function reportOutputLiteral(node: NodeRecord, attribute: Attribute, problems: Problems): void {
  problems.atNode("warning", "output-literal", node, attribute, () => {
    const { name, value } = attribute;
    const key = typeof value === "string" && /^\w+$/.test(value) ? value : name;
    return `gives the output "${name}" a literal, so what it writes is lost. Write ${spellKeyProp(node.description.file, name, key)}.`;
  });
}

function reportMissing(node: NodeRecord, name: string, problems: Problems): void {
  problems.atNode("warning", "missing-input", node, undefined, () => `needs the port "${name}". Add it.`, name);
}

export function convert(given: unknown, type: PortType, scope: Scope): unknown {
  if (given instanceof Literal) return type === any ? given.text : convert(given.text, type, scope);
  return typeof given === "string" ? freeze(type.parse(given, scope.enums)) : type.accept(given);
}

/** Throws if an entry starts with a SubTree's literal that its reader cannot convert. */
function checkPassedLiteral(key: string, slot: number, type: PortType, scope: Scope): void {
  const { initial, spellings, anyReadings } = scope.layout;
  if (initial[slot] === undefined || initial[slot] === "" || (type === any && anyReadings.get(slot) !== "json")) return;
  const literal = spellings.get(slot) ?? initial[slot];
  try {
    convert(literal, type, scope);
  } catch (error) {
    throw new Error(`its SubTree gives {${key}} the literal ${showValue(literal)}: ${messageOf(error)}`);
  }
}

/** Resolves one port of a node to a slot, a converted literal or a script. Throws if its value does not fit. */
export function bindPort(
  node: NodeRecord,
  name: string,
  port: Port,
  attribute: Attribute | undefined,
  problems: Problems,
): Binding {
  const { scope } = node;
  const { type, direction } = port;
  const isOmitted = attribute === undefined || (attribute.value === "" && (!type.textual || direction === "output"));
  const value = isOmitted ? port.default : attribute.value;
  const key = typeof value === "string" ? keyOnPort(value, name, direction) : undefined;
  let slot = -1;
  let constant: unknown;
  let link: Binding["link"];

  if (key !== undefined && !type.linksReferences) {
    slot = scope.slot(key);
    if (port.need === "default" && type.link === undefined) constant = convert(port.default, type, scope);
    if (direction === "input" && type.link === undefined) checkPassedLiteral(key, slot, type, scope);
  } else if (value === undefined) {
    if (port.need === "required") reportMissing(node, name, problems);
  } else if (direction === "output") reportOutputLiteral(node, attribute ?? { name, value }, problems);
  else if (type.link !== undefined && typeof value === "string") link = type.link(key ? `{${key}}` : value, scope);
  else constant = convert(value, type, scope);

  return { name, port, type, key, slot, constant, link };
}
