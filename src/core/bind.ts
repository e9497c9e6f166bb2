import { showValue } from "../blackboard/literals.ts";
import type { Port } from "../blackboard/ports.ts";
import { referencedKey } from "../blackboard/scope.ts";
import { compileScript, compileTest } from "../script/compile.ts";
import { parseScript, type ScriptAst } from "../script/parser.ts";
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

const ENGINE_ATTRIBUTES = [...SCRIPT_ATTRIBUTES, "_autoremap"];
/** With more attributes than this, an index finds one faster than a scan does. */
const FEW_ATTRIBUTES = 16;

function noGuards(): Guards {
  return {
    _failureIf: undefined,
    _successIf: undefined,
    _skipIf: undefined,
    _while: undefined,
    _onSuccess: undefined,
    _onFailure: undefined,
    _onHalted: undefined,
    _post: undefined,
  };
}

function reportUnknownPort(node: NodeRecord, attribute: Attribute, problems: Problems): void {
  problems.atNode("error", "unknown-port", node, attribute, () => {
    const names = Object.keys(node.definition.ports);
    const known = names.length === 0 ? "It has no ports." : `Its ports are ${listOf(names)}.`;
    return `has no port "${attribute.name}".${didYouMean(attribute.name, [...names, "name", ...SCRIPT_ATTRIBUTES])} ${known}`;
  });
}

export function reportOutputLiteral(node: NodeRecord, attribute: Attribute, problems: Problems): void {
  problems.atNode("warning", "output-literal", node, attribute, () => {
    const { name, value } = attribute;
    return `gives the output "${name}" a literal, so what it writes is lost. Write ${name}="{${/^\w+$/.test(`${value}`) ? value : name}}".`;
  });
}

/** Resolves the attributes of nodes: their ports to slots and converted literals, their scripts to functions. */
export class Binder {
  private readonly problems: Problems;
  /** Files repeat their scripts, and subtrees are bound once for each use. */
  private readonly scripts = new Map<string, ScriptAst>();
  private readonly hints = new Map<string, string>();

  constructor(problems: Problems) {
    this.problems = problems;
  }

  /** Returns whether every port of the node has a sound value. */
  bind(node: NodeRecord): boolean {
    const { problems } = this;
    const { ports } = node.definition;
    const { attributes } = node.description;
    this.bindScripts(node);
    for (const attribute of node.isSubtree ? [] : attributes) {
      const { name } = attribute;
      if (name !== "name" && name[0] !== "_" && !Object.hasOwn(ports, name))
        reportUnknownPort(node, attribute, problems);
    }

    const index = attributes.length > FEW_ATTRIBUTES ? new Map(attributes.map((each) => [each.name, each])) : undefined;
    const bindings: Binding[] = [];
    let isSound = true;
    for (const name in ports) {
      const attribute = index ? index.get(name) : attributes.find((other) => other.name === name);
      try {
        bindings.push(bindPort(node, name, ports[name], attribute, problems));
      } catch (error) {
        isSound = false;
        const code = error instanceof ScriptError ? "bad-script" : "bad-literal";
        problems.atNode("error", code, node, attribute, () => `has a bad value for "${name}": ${sentence(error)}`);
      }
    }
    if (bindings.length === 0) return isSound;
    node.bindings = bindings;
    node.required = bindings.filter(
      ({ port, slot, constant, link }) => port.need === "required" && (slot >= 0 || (constant === undefined && !link)),
    );
    node.views = portViews(node.definition);
    return isSound;
  }

  bindScripts(node: NodeRecord): void {
    for (const attribute of node.description.attributes) {
      if (attribute.name[0] !== "_") continue;
      const name = SCRIPT_ATTRIBUTES.find((known) => known === attribute.name);
      if (name === undefined) this.checkSpelling(node, attribute);
      else this.bindScript(node, name, attribute);
    }
  }

  /** Editors keep notes of their own in attributes that start with `_`, so only a near miss is worth a word. */
  private checkSpelling(node: NodeRecord, attribute: Attribute): void {
    const { name } = attribute;
    const hint = this.hints.get(name) ?? didYouMean(name, ENGINE_ATTRIBUTES);
    this.hints.set(name, hint);
    if (hint) this.problems.atNode("warning", "unknown-attribute", node, attribute, () => `ignores ${name}.${hint}`);
  }

  private bindScript(node: NodeRecord, name: keyof Guards, attribute: Attribute): void {
    const text = String(attribute.value);
    if (text.trim() === "") return;
    try {
      const ast = this.scripts.get(text) ?? parseScript(text);
      this.scripts.set(text, ast);
      node.guards ??= noGuards();
      node.guards[name] = (PRECONDITIONS.includes(name) ? compileTest : compileScript)(
        ast,
        node.scope,
      ) as Guards["_while"];
    } catch (error) {
      this.problems.atNode(
        "error",
        "bad-script",
        node,
        attribute,
        () => `has a bad script in ${name}: ${sentence(error)}`,
      );
    }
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
      problems.atNode("warning", "missing-input", node, undefined, () => `needs the port "${name}". Add it.`, name);
    }
  } else if (direction === "output") reportOutputLiteral(node, attribute ?? { name, value }, problems);
  else if (type.link !== undefined && typeof value === "string") link = type.link(key ? `{${key}}` : value, scope);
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
