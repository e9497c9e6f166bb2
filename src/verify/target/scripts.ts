import { parseNumber, showValue } from "../../blackboard/literals.ts";
import type { PortType } from "../../blackboard/port-type.ts";
import type { Store } from "../../blackboard/store.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { scriptProblem } from "../../model/release-scripts.ts";
import { literalType } from "../../model/release-types.ts";
import type { Assignment, Chain, Expression, ScriptAst } from "../../script/ast.ts";
import { ARITHMETIC, arithmetic, COMPARISONS, compare, MULTIPLY, negate, XOR } from "../../script/operators.ts";
import { parseScript } from "../../script/parser.ts";
import { isNumeric, toKindOf } from "../../script/values.ts";
import type { Entries } from "./entries.ts";
import { bareScript, type EntryFacts, NUMERIC } from "./entry-facts.ts";
import type { Gap, Rules } from "./rules.ts";

/** Text that a port of an unknown type may have turned into a number. */
class Vague {
  readonly text: string;
  readonly slot: number;

  constructor(text: string, slot: number) {
    this.text = text;
    this.slot = slot;
  }
}

/** Whether an `&&` follows an `||` within one pair of brackets. */
function mixesLogic(text: string): boolean {
  const innermost = /\(([^()]*)\)/.exec(text);
  if (innermost === null) return /\|\|[^;?:]*&&/.test(text);
  return mixesLogic(innermost[1]) || mixesLogic(text.replace(innermost[0], "0"));
}

/** What the scripts of one tree share. */
export interface ScriptWorld {
  readonly rules: Rules;
  readonly facts: EntryFacts;
  readonly entries: Entries;
}

/**
 * One script, as the target runs it. The operators are Tickwood's, for the operands on which the two agree. The target
 * runs both sides of `&&` and `||`, takes no text for a condition, and keeps an integer an integer.
 */
export class TargetScript {
  private readonly world: ScriptWorld;
  private readonly node: NodeRecord;
  private readonly text: string;
  private readonly statements: ScriptAst;
  private readonly misreading: Gap | undefined;
  private store!: Store;

  /** With a `gap` of its node, it cannot run. */
  constructor(world: ScriptWorld, node: NodeRecord, text: string, gap?: Gap) {
    this.world = world;
    this.node = node;
    this.text = text;
    this.statements = parseScript(text);
    this.misreading = gap ?? this.findMisreading();
  }

  private findMisreading(): Gap | undefined {
    const { rules } = this.world;
    const bare = bareScript(this.text);
    const problem = scriptProblem(rules.release.target, this.text);
    if (problem !== undefined) return ["has a script that the target refuses", problem];
    if (/\b(True|False)\b/.test(bare)) return ["has True or False, which name entries there", "Write true or false."];
    if (rules.since("btcpp-4.9") || !mixesLogic(bare)) return undefined;
    return ["has && after ||, which the target takes from left to right", "Add brackets."];
  }

  run(store: Store): unknown {
    if (this.misreading !== undefined) this.part(...this.misreading);
    this.store = store;
    let last: unknown;
    for (const statement of this.statements) last = this.value(statement);
    return last;
  }

  test(store: Store): boolean {
    return this.truth(this.run(store), this.statements.at(-1));
  }

  private part(what: string, mend?: string): never {
    this.world.rules.part(this.node, what, mend);
    throw new Error(`It ${what}.`);
  }

  private refuse(what: string): never {
    throw new Error(`${this.world.rules.release.name} cannot ${what}.`);
  }

  private firm(value: unknown): unknown {
    if (!(value instanceof Vague)) return value;
    const what = `reads ${this.world.entries.labelOf(value.slot)}, which a port may have turned from text into a number`;
    return this.part(what, "Give the models of the nodes that use it.");
  }

  /** `source` is the expression that gave the value. A double above 0 is true, but an integer must be 0 or 1. */
  private truth(given: unknown, source?: Expression): boolean {
    const value = this.firm(given);
    if (!isNumeric(value)) this.refuse(`take ${showValue(value)} for a condition`);
    const number = Number(value);
    if (number === 1 && source?.kind === "name") this.doubtSample(source.name);
    if (number === 0 || number === 1) return number === 1;
    const types =
      source && Number.isInteger(number) ? this.world.facts.numberTypesOf(source, this.node, this.text) : [];
    if (!(number < 0) && types.every((type) => type === "real")) return true;
    if (number < 0 || types.every((type) => type === "whole"))
      this.refuse(`take ${number} for a condition. Compare it with 0`);
    return this.part(`takes ${number} for a condition, which only a double can be`, "Compare it with 0.");
  }

  /** The 1 in an open entry stands for all the numbers that Tickwood takes for true. */
  private doubtSample(key: string): void {
    const { facts, entries, rules } = this.world;
    const slot = this.store.find(this.node.scope, key) ?? -1;
    const { type = "bool" } = facts.of(slot);
    if (type !== "bool" && NUMERIC.test(type) && rules.simulation.entries[slot]?.isExact === false)
      this.part(`takes ${entries.labelOf(slot)} for a condition, which throws for some numbers`, "Compare it with 0.");
  }

  private value(expression: Expression): unknown {
    switch (expression.kind) {
      case "literal":
        return this.exact(expression.value);
      case "name":
        return this.node.scope.enums.get(expression.name) ?? this.read(expression.name);
      case "unary": {
        const operand = this.firm(this.value(expression.operand));
        if (!isNumeric(operand)) this.refuse(`apply ${expression.operator} to ${showValue(operand)}`);
        if (expression.operator === "!") return Number(operand) === 0;
        return this.exact(negate(expression.operator === "~" ? XOR : MULTIPLY, operand));
      }
      case "conditional": {
        const test = this.firm(this.value(expression.test));
        if (!isNumeric(test)) this.part(`takes ${showValue(test)} for a condition`);
        return this.value(Number(test) !== 0 ? expression.ifTrue : expression.ifFalse);
      }
      case "assignment":
        return this.assign(expression);
      case "comparison":
        return this.compare(expression);
      default:
        return this.fold(expression);
    }
  }

  private exact(value: unknown): unknown {
    return typeof value === "bigint" ? this.part("has a whole number that a double rounds") : value;
  }

  private read(key: string): unknown {
    const slot = this.store.slot(this.node.scope, key);
    const value = this.store.read(slot);
    if (value === undefined) throw new Error(`The entry "${key}" is not set.`);
    return typeof value === "string" && this.world.entries.mayBeNumber(slot, value) ? new Vague(value, slot) : value;
  }

  private fold({ kind, operators, operands }: Chain): unknown {
    return operators.reduce((left, operator, index) => {
      const right = this.value(operands[index + 1]);
      if (kind !== "logic") return this.calculate(operator, left, right);
      const truths = [this.truth(left, operands[index]), this.truth(right, operands[index + 1])];
      return operator === "&&" ? !truths.includes(false) : truths.includes(true);
    }, this.value(operands[0]));
  }

  private calculate(operator: string, left: unknown, right: unknown): unknown {
    const sides = [this.firm(left), this.firm(right)];
    if (operator === ".." && sides.some(isNumeric)) this.part("joins a number, whose text depends on its C++ type");
    return this.exact(arithmetic(ARITHMETIC.indexOf(operator), sides[0], sides[1]));
  }

  private compare({ operators, operands }: Chain): boolean {
    let left = this.value(operands[0]);
    return operators.every((operator, index) => {
      const right = this.value(operands[index + 1]);
      const sides = [this.beside(left, right), this.beside(right, left)];
      left = right;
      return compare(COMPARISONS.indexOf(operator), sides[0], sides[1], this.node.scope.enums);
    });
  }

  /** One side of a comparison. Beside a number, the target reads a text as far as it is a number. */
  private beside(side: unknown, other: unknown): unknown {
    if (typeof side === "number" && !Number.isFinite(side)) this.part(`compares ${side}`);
    if (!isNumeric(other)) return this.firm(side);
    const value = side instanceof Vague ? side.text : side;
    if (typeof value !== "string" || /^(true|false)$/.test(value) || this.node.scope.enums.has(value)) return value;
    if (literalType(value) !== undefined && parseNumber(value) !== undefined) return value;
    if (/^-?(\.?\d|inf|nan)/i.test(value)) this.part(`compares the text ${showValue(value)} with a number`);
    return this.refuse(`compare the text ${showValue(value)} with a number`);
  }

  private assign(assignment: Assignment): unknown {
    const { operator, key } = assignment;
    const { facts, entries } = this.world;
    const { store, node } = this;
    const slot = store.slot(node.scope, key);
    let value = this.firm(this.value(assignment.value));
    const held = store.read(slot);
    if (held === undefined && operator !== ":=") {
      if (operator !== "=" || !facts.of(slot).hasPort) this.read(key);
      if (entries.mayBeGone(slot)) this.part(`assigns to ${entries.labelOf(slot)}, which may have been unset`);
    }
    if (held !== undefined && !/^:?=$/.test(operator)) value = this.calculate(operator[0], this.read(key), value);
    if (held === undefined) value = typeof value === "string" ? entries.fromText(node, slot, value) : value;
    else if (isNumeric(held) && isNumeric(value)) this.keepWhole(slot, assignment, Number(held), Number(value));
    else if (isNumeric(held)) this.part(`writes ${showValue(value)} over the number in ${entries.labelOf(slot)}`);
    else if (isNumeric(value)) this.firm(this.read(key));
    const kept =
      toKindOf(held, value, node.scope.enums) ?? this.refuse(`put ${showValue(value)} over ${showValue(held)}`);
    store.write(slot, kept);
    return kept;
  }

  /** An entry whose first number was an integer refuses a fraction. */
  private keepWhole(slot: number, assignment: Assignment, held: number, value: number): void {
    const { facts, entries, rules } = this.world;
    const types = [...facts.of(slot).numberTypes];
    const label = entries.labelOf(slot);
    if (types.every((type) => type === "real") || !Number.isInteger(held)) return;
    if (assignment.operator !== "/=" && this.isWholeWith(assignment.value, types)) return;
    if (!Number.isInteger(value) && types.every((type) => type === "whole"))
      this.refuse(`put ${value} into ${label}, which is an integer. Give it a first value such as 0.0`);
    // A state does not tell the values of an entry that decides nothing apart, so a fraction may never be met.
    if (!Number.isInteger(value) || rules.simulation.entries[slot]?.keep !== "value")
      this.part(`may put a fraction into ${label}, which may be an integer`, "Give it a first value such as 0.0.");
  }

  /** Whether an expression is a whole number whenever an entry of these types is an integer. */
  private isWholeWith(expression: Expression, types: readonly unknown[]): boolean {
    const isWhole = (part: Expression): boolean => this.isWholeWith(part, types);
    switch (expression.kind) {
      case "literal":
        return Number.isInteger(Number(expression.value));
      case "unary":
        return expression.operator !== "-" || isWhole(expression.operand);
      case "arithmetic":
        return !expression.operators.includes("/") && expression.operands.every(isWhole);
      case "conditional":
        return isWhole(expression.ifTrue) && isWhole(expression.ifFalse);
      case "name":
      case "assignment": {
        if (expression.kind === "name" && this.node.scope.enums.has(expression.name)) return true;
        const own = this.world.facts.numberTypesOf(expression, this.node, this.text);
        return own.every((type) => type === "whole" || (types.length === 1 && type === types[0]));
      }
      default:
        return true;
    }
  }
}

/** In place of the type of a port of `node` that takes a script. */
export function scriptType(world: ScriptWorld, node: NodeRecord, usual: PortType, isTest: boolean): PortType {
  return {
    ...usual,
    link(text, keys) {
      // This gives each entry its slot, in the order of the blueprint that the plans were made for.
      usual.link?.(text, keys);
      const script = new TargetScript(world, node, text);
      return (store) => () => (isTest ? script.test(store) : script.run(store));
    },
  };
}
