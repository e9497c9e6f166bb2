import { referencedKey } from "../../blackboard/scope.ts";
import { SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { cppType, literalType } from "../../model/release-types.ts";
import type { Assignment, Expression } from "../../script/ast.ts";
import { parseScript } from "../../script/parser.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import { slotsOf, textOf } from "../free-nodes.ts";
import { partsOf } from "../script-parts.ts";
import type { Rules } from "./rules.ts";

/** The type of a port that has no model. */
export const UNKNOWN = "?";

export const NUMERIC = /^(bool|u?int(\d+_t)?|float|double)$/;

/** The type of a number: an integer, a double, or whatever a node or the program puts into the entry of this slot. */
export type NumberType = "whole" | "real" | number;

/** What BehaviorTree.CPP knows of an entry besides its value. */
class EntryFact {
  /** A port names it, so it is there from the load on, with no value. */
  hasPort = false;
  /** A SubTree gives it a literal. */
  isLiteral = false;
  /** The C++ type that it has from that literal, or else from its first port. */
  type: string | undefined = undefined;
  /** The types that its first number may have. It keeps that type. */
  readonly numberTypes = new Set<NumberType>();
  /** The nodes that write it with a script, and those that do otherwise. */
  readonly scripters: NodeRecord[] = [];
  readonly setters: NodeRecord[] = [];
}

/** Whether an assignment may give its entry the first value. One that always reads that entry cannot. */
function mayBeFirst({ operator, key, value }: Assignment, { hasPort }: EntryFact): boolean {
  const read = value.kind === "conditional" ? partsOf(value.test) : [];
  const isUpdate = read.some((part) => part.kind === "name" && part.name === key);
  return (operator === ":=" || (operator === "=" && hasPort)) && !isUpdate;
}

/** A script's text without its texts. */
export const bareScript = (text: string): string => text.replace(/'[^']*'|"[^"]*"/g, "''");

/** The statements of a script that may assign to a key. */
const statementsOf = (key: string, text: string): string =>
  bareScript(text)
    .split(";")
    .filter((statement) => statement.replace(/\s|:/g, "").includes(`${key}=`))
    .join(";");

function scriptsOf(node: NodeRecord, rules: Rules): string[] {
  const { description, bindings, guards } = node;
  const names: readonly string[] = guards === undefined ? [] : SCRIPT_ATTRIBUTES;
  const ports = rules.isFree(node) ? [] : bindings.filter(({ link, port }) => link && port.type.textual);
  return [
    ...description.attributes.filter(({ name }) => names.includes(name)).map(({ value }) => String(value)),
    ...ports.map((binding) => textOf(description, binding)),
  ];
}

/** The facts of each entry, by slot. */
export class EntryFacts {
  private readonly facts: EntryFact[];
  private readonly rules: Rules;

  constructor(rules: Rules) {
    const { blueprint, entries, free } = rules.simulation;
    const { records, layout } = blueprint;
    this.rules = rules;
    this.facts = entries.map(() => new EntryFact());
    this.facts.forEach((fact, slot) => {
      fact.isLiteral = layout.initial[slot] !== undefined;
      if (rules.release.typesSubtreeLiterals) fact.type = cppType(literalType(layout.spellings.get(slot) ?? ""));
    });
    for (const node of records) if (!node.isSubtree) this.notePorts(node);
    for (const { node, writes } of free.filter((each) => each !== undefined)) {
      for (const slot of writes) this.of(slot).setters.push(node);
    }
    for (const { slot, startsOpen } of entries) {
      const { numberTypes, setters, isLiteral, type = "" } = this.of(slot);
      const declared = /^(float|double)$/.test(type) ? "real" : NUMERIC.test(type) ? "whole" : slot;
      if (startsOpen || setters.length > 0 || isLiteral) numberTypes.add(declared);
    }
    this.noteScripts(records);
  }

  /** An entry whose name only comes up while the tree runs has none. */
  of(slot: number): EntryFact {
    return this.facts[slot] ?? new EntryFact();
  }

  typeOfPort(node: NodeRecord, name: string): string | undefined {
    const { rules } = this;
    const isBuiltIn = rules.builtinId(node) !== "";
    if (!isBuiltIn && !isStandIn(node.definition)) return cppType(node.definition.ports[name]?.type.name);
    const model = (isBuiltIn ? builtinModels(rules.release.target) : rules.models).get(node.id);
    const port = model?.ports.find((each) => each.name === name);
    return isBuiltIn || port?.type !== undefined ? cppType(port?.type) : UNKNOWN;
  }

  private notePorts(node: NodeRecord): void {
    const isSet = this.rules.builtinId(node) === "SetBlackboard";
    for (const binding of node.bindings) {
      const { name, port } = binding;
      if (isSet && name === "output_key") for (const slot of slotsOf(node, binding)) this.of(slot).setters.push(node);
      const key = binding.key ?? referencedKey(textOf(node.description, binding), name);
      if (key === undefined) continue;
      const fact = this.of(node.scope.slot(key));
      if (!fact.hasPort && !fact.isLiteral) fact.type = this.typeOfPort(node, name);
      fact.hasPort = true;
      if (port.direction !== "input" && !this.rules.isFree(node)) fact.setters.push(node);
    }
  }

  private noteScripts(records: readonly NodeRecord[]): void {
    const assignments = records.flatMap((node) =>
      scriptsOf(node, this.rules).flatMap((text) =>
        partsOf(parseScript(text)).flatMap((part) =>
          part.kind === "assignment" ? { node, text: statementsOf(part.key, text), assignment: part } : [],
        ),
      ),
    );
    for (const { node, assignment } of assignments) this.of(node.scope.slot(assignment.key)).scripters.push(node);
    for (let hasGrown = true; hasGrown; ) {
      hasGrown = false;
      for (const { node, text, assignment } of assignments) {
        const fact = this.of(node.scope.slot(assignment.key));
        if (!mayBeFirst(assignment, fact)) continue;
        const { numberTypes } = fact;
        const { size } = numberTypes;
        for (const type of this.numberTypesOf(assignment.value, node, text)) numberTypes.add(type);
        hasGrown ||= numberTypes.size > size;
      }
    }
  }

  /** The types that an expression in the script `text` may have, if it is a number. Every operator gives a double. */
  numberTypesOf(expression: Expression, node: NodeRecord, text: string): NumberType[] {
    const { scope } = node;
    if (expression.kind === "conditional")
      return [expression.ifTrue, expression.ifFalse].flatMap((branch) => this.numberTypesOf(branch, node, text));
    if (expression.kind === "assignment") return [...this.of(scope.slot(expression.key)).numberTypes];
    if (expression.kind === "name" && !scope.enums.has(expression.name))
      return [...this.of(scope.slot(expression.name)).numberTypes];
    if (expression.kind !== "literal") return ["real"];
    const { value } = expression;
    if (typeof value === "boolean") return [this.rules.since("btcpp-4.9") ? "real" : "whole"];
    // The syntax tree does not tell 1 from 1.0.
    const spellings = bareScript(text).match(/(?<![\w@])(0x[\da-f]+|\d+(\.\d+)?(e[+-]?\d+)?)/gi) ?? [];
    const own = spellings.filter((spelling) => Number(spelling) === value);
    return own.map((spelling) => (/^(0x.*|\d+)$/i.test(spelling) ? "whole" : "real"));
  }
}
