import { showValue } from "../blackboard/literals.ts";
import type { Port } from "../blackboard/ports.ts";
import { referencedKey } from "../blackboard/scope.ts";
import { compileScript, compileTest } from "../script/compile.ts";
import { parseScript } from "../script/parser.ts";
import { ScriptError } from "../script/script-error.ts";
import { SCRIPT_ATTRIBUTES } from "./definition.ts";
import type { Attribute } from "./description.ts";
import { messageOf } from "./errors.ts";
import { freeze } from "./frame.ts";
import type { Binding, Guards, NodeRecord } from "./node.ts";
import { portViews } from "./port-views.ts";
import type { Problems } from "./problems.ts";
import { didYouMean, listOf } from "./suggest.ts";

const PRECONDITIONS: readonly string[] = SCRIPT_ATTRIBUTES.slice(0, 4);

function sentence(error: unknown): string {
  return messageOf(error).replace(/[^.?]$/, "$&.");
}

/** Resolves a node's attributes: its ports to slots and converted literals, its scripts to functions. */
export function bindNode(node: NodeRecord, problems: Problems): void {
  const { ports } = node.definition;
  const { attributes } = node.description;
  for (const attribute of attributes) {
    const { name } = attribute;
    if (name.startsWith("_")) bindScript(node, attribute, problems);
    else if (name !== "name" && !node.isSubtree && !Object.hasOwn(ports, name)) {
      problems.atNode("error", "unknown-port", node, attribute, () => {
        const names = Object.keys(ports);
        const known = names.length === 0 ? "It has no ports." : `Its ports are ${listOf(names)}.`;
        return `has no port "${name}".${didYouMean(name, [...names, "name", ...SCRIPT_ATTRIBUTES])} ${known}`;
      });
    }
  }

  const bindings: Binding[] = [];
  for (const name in ports) {
    const attribute = attributes.find((other) => other.name === name);
    try {
      bindings.push(bindPort(node, name, ports[name], attribute, problems));
    } catch (error) {
      const code = error instanceof ScriptError ? "bad-script" : "bad-literal";
      problems.atNode("error", code, node, attribute, () => `has a bad value for "${name}": ${sentence(error)}`);
    }
  }
  if (bindings.length === 0) return;
  node.bindings = bindings;
  node.required = bindings.filter(
    ({ port, slot, constant, link }) => port.need === "required" && (slot >= 0 || (constant === undefined && !link)),
  );
  node.views = portViews(node.definition);
}

function bindScript(node: NodeRecord, attribute: Attribute, problems: Problems): void {
  const name = SCRIPT_ATTRIBUTES.find((known) => known === attribute.name);
  if (name === undefined) {
    // Editors keep notes of their own in such attributes, so only a near miss is worth a word.
    const hint = didYouMean(attribute.name, SCRIPT_ATTRIBUTES);
    if (hint)
      problems.atNode("warning", "unknown-attribute", node, attribute, () => `ignores ${attribute.name}.${hint}`);
    return;
  }
  const text = String(attribute.value);
  if (text.trim() === "") return;
  try {
    node.guards ??= Object.fromEntries(SCRIPT_ATTRIBUTES.map((each) => [each, undefined])) as unknown as Guards;
    const compile = PRECONDITIONS.includes(name) ? compileTest : compileScript;
    node.guards[name] = compile(parseScript(text), node.scope) as Guards["_while"];
  } catch (error) {
    problems.atNode("error", "bad-script", node, attribute, () => `has a bad script in ${name}: ${sentence(error)}`);
  }
}

function bindPort(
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
  const key =
    typeof value === "string" ? referencedKey(value === "=" && direction !== "input" ? "{=}" : value, name) : undefined;
  const convert = (given: unknown): unknown =>
    typeof given === "string" ? freeze(type.parse(given, scope.enums)) : type.accept(given);
  let slot = -1;
  let constant: unknown;
  let link: Binding["link"];

  if (key !== undefined && !type.linksReferences) {
    slot = scope.slot(key);
    if (port.need === "default" && type.link === undefined) constant = convert(port.default);
    const literal = scope.layout.spellings.get(slot) ?? scope.layout.initial[slot];
    if (direction === "input" && literal !== undefined && literal !== "" && type.link === undefined) {
      try {
        convert(literal);
      } catch (error) {
        throw new Error(`its SubTree gives {${key}} the literal ${showValue(literal)}: ${messageOf(error)}`);
      }
    }
  } else if (value === undefined) {
    if (port.need === "required") {
      problems.atNode("warning", "missing-input", node, undefined, () => `needs the port "${name}". Add it.`);
    }
  } else if (direction === "output") {
    problems.atNode("warning", "output-literal", node, attribute, () => {
      return `gives the output "${name}" a literal, so what it writes is lost. Write ${name}="{${value}}".`;
    });
  } else if (type.link !== undefined && typeof value === "string") link = type.link(key ? `{${key}}` : value, scope);
  else constant = convert(value);

  const alias = key === undefined || direction === "input" ? undefined : scope.globalAlias(key);
  if (alias !== undefined) {
    problems.atNode("warning", "lost-output", node, attribute, () => {
      const problem = `writes "${name}" to {${key}}, which a SubTree remaps to {${alias}}`;
      return `${problem}. As in BehaviorTree.CPP, that write reaches no entry. Write ${name}="{${alias}}" here.`;
    });
  }
  return { name, port, key, slot, target: alias === undefined ? slot : -1, constant, link };
}
