import type { Port, Ports } from "../blackboard/ports.ts";
import { type Definition, isPrecondition, SCRIPT_ATTRIBUTES } from "../define/definition.ts";
import type { Binding, Guards, NodeRecord } from "../engine/node-record.ts";
import { type PortViews, portViews } from "../engine/port-views.ts";
import type { Attribute } from "../model/description.ts";
import { didYouMean, listOf } from "../model/suggest.ts";
import { messageOf } from "../model/text.ts";
import { compileScript, compileTest } from "../script/compile.ts";
import { parseScript } from "../script/parser.ts";
import { ScriptError } from "../script/script-error.ts";
import { bindPort } from "./bind-port.ts";
import type { Problems } from "./problems.ts";

const SCRIPTS: readonly string[] = SCRIPT_ATTRIBUTES;

/** The ports of a definition, laid out for binding many nodes. */
interface PortTable {
  readonly ports: readonly (readonly [string, Port])[];
  readonly indexes: ReadonlyMap<string, number>;
  readonly views: PortViews | undefined;
  /** What the node in hand gives each port. */
  readonly given: (Attribute | undefined)[];
}

function portTable(definition: Definition): PortTable {
  const ports = Object.entries(definition.ports);
  return {
    ports,
    indexes: new Map(ports.map(([name], index) => [name, index])),
    views: ports.length > 0 ? portViews(definition) : undefined,
    given: ports.map(() => undefined),
  };
}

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

function needsCheck({ port, slot, constant, link }: Binding): boolean {
  return port.need === "required" && (slot >= 0 || (constant === undefined && !link));
}

export function reportUnknownPort(node: NodeRecord, attribute: Attribute, ports: Ports, problems: Problems): void {
  problems.atNode("error", "unknown-port", node, attribute, () => {
    const names = Object.keys(ports);
    const known = names.length === 0 ? "It has no ports." : `Its ports are ${listOf(names)}.`;
    return `has no port "${attribute.name}".${didYouMean(attribute.name, [...names, "name", ...SCRIPTS])} ${known}`;
  });
}

/**
 * Resolves the attributes of nodes: their ports to slots and converted literals, their scripts to functions. Messages
 * are worded in methods of their own, since a function that holds a closure allocates for it on every call.
 */
export class Binder {
  private readonly problems: Problems;
  private readonly tables = new Map<Definition, PortTable>();
  private readonly hints = new Map<string, string>();
  // An array that is pushed to has room for seventeen, so a node's are put together in these, and then cut to size.
  private readonly slots: number[] = [];
  private readonly numbers: number[] = [];
  private readonly required: Binding[] = [];

  constructor(problems: Problems) {
    this.problems = problems;
  }

  /** Returns whether every port of the node has a sound value. */
  bind(node: NodeRecord): boolean {
    const table = this.tables.get(node.definition) ?? this.addTable(node.definition);
    const { ports, given } = table;
    for (const attribute of node.description.attributes) {
      const index = table.indexes.get(attribute.name);
      if (index !== undefined) given[index] = attribute;
      else if (attribute.name[0] === "_") this.bindScript(node, attribute);
      else if (attribute.name !== "name" && !node.isSubtree)
        reportUnknownPort(node, attribute, node.definition.ports, this.problems);
    }
    if (ports.length === 0) return true;

    const bindings = new Array<Binding>(ports.length);
    let count = 0;
    for (let index = 0; index < ports.length; index++) {
      const name = ports[index][0];
      const attribute = given[index];
      given[index] = undefined;
      try {
        bindings[count] = bindPort(node, name, ports[index][1], attribute, this.problems);
        count++;
      } catch (error) {
        this.reportBad(node, attribute, `value for "${name}"`, error);
      }
    }
    node.bindings = count < ports.length ? bindings.slice(0, count) : bindings;
    this.flattenPorts(node);
    node.views = table.views;
    return count === ports.length;
  }

  /** For a node whose ports are not known. */
  bindScripts(node: NodeRecord): void {
    for (const attribute of node.description.attributes)
      if (attribute.name[0] === "_") this.bindScript(node, attribute);
  }

  /** Copies what a tick reads of the bindings into flat arrays. `map` would make arrays of more than one kind. */
  private flattenPorts(node: NodeRecord): void {
    const { slots, numbers, required } = this;
    const { bindings } = node;
    let count = 0;
    for (const binding of bindings) {
      if (!needsCheck(binding)) continue;
      required[count] = binding;
      slots[count++] = binding.slot;
    }
    if (count > 0) {
      node.required = required.slice(0, count);
      node.requiredSlots = slots.slice(0, count);
    }
    count = 0;
    for (const { slot, constant } of bindings) {
      slots[count] = slot;
      numbers[count++] = typeof constant === "number" ? constant : Number.NaN;
    }
    numbers[count] = Number.NaN;
    node.portNumbers = numbers.slice(0, count + 1);
    node.portSlots = slots.slice(0, count);
  }

  private addTable(definition: Definition): PortTable {
    const table = portTable(definition);
    this.tables.set(definition, table);
    return table;
  }

  private bindScript(node: NodeRecord, attribute: Attribute): void {
    const { name } = attribute;
    const text = String(attribute.value);
    if (!SCRIPTS.includes(name)) this.checkSpelling(node, attribute);
    else if (text.trim() !== "") {
      try {
        const compile = isPrecondition(name) ? compileTest : compileScript;
        node.guards ??= noGuards();
        node.guards[name as keyof Guards] = compile(parseScript(text), node.scope) as Guards["_while"];
      } catch (error) {
        this.reportBad(node, attribute, `script in ${name}`, error);
      }
    }
  }

  /** Editors keep notes of their own in attributes that start with `_`, so only a near miss is worth a word. */
  private checkSpelling(node: NodeRecord, attribute: Attribute): void {
    const { name } = attribute;
    const hint = this.hints.get(name) ?? didYouMean(name, [...SCRIPTS, "_autoremap"]);
    this.hints.set(name, hint);
    if (hint) this.problems.atNode("warning", "unknown-attribute", node, attribute, () => `ignores ${name}.${hint}`);
  }

  private reportBad(node: NodeRecord, attribute: Attribute | undefined, what: string, error: unknown): void {
    const code = error instanceof ScriptError ? "bad-script" : "bad-literal";
    const explain = () => `has a bad ${what}: ${messageOf(error).replace(/[^.?]$/, "$&.")}`;
    this.problems.atNode("error", code, node, attribute, explain);
  }
}
