import type { KeyResolver } from "../../blackboard/scope.ts";
import type { Store } from "../../blackboard/store.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { matches } from "../../define/tree-node.ts";
import { didYouMean, listOf } from "../../model/suggest.ts";
import { messageOf } from "../../model/text.ts";
import type { Expression } from "../../script/ast.ts";
import { compileTest } from "../../script/compile.ts";
import { parseScript } from "../../script/parser.ts";
import { select } from "../../stand-ins/select.ts";
import { slotOfKey } from "../entries/entry-plan.ts";
import { assigns, partsOf } from "../script-parts.ts";

export const VERBS = ["started", "ran", "succeeded", "failed", "halted", "running", "holds"] as const;
export type Verb = (typeof VERBS)[number];
const FUNCTIONS = [...VERBS, "get", "status"];

/** A question about some nodes, or about the tree's result. */
export interface Call {
  readonly verb: Verb | "status";
  readonly selector: string;
}

/** Text in quotes, which stays as it is; a call; or a key in braces. */
const PART = /'[^']*'|"[^"]*"|\b([a-z]\w*)\s*\(\s*('[^']*'|"[^"]*"|[^()]*?)\s*\)|\{([^{}]+)\}/gi;

export function namesNode({ records }: Blueprint<never>, selector: string): boolean {
  return records.some((node) => matches(selector, node));
}

/** An expression of the script language over entries, and over what nodes do in a tick. */
export class Formula implements KeyResolver {
  readonly text: string;
  readonly expression: Expression;
  readonly enums: KeyResolver["enums"];
  /** The answer of each stands in a slot after the blackboard's own. */
  readonly calls: Call[] = [];
  /** By the name that takes the place of a call or a key. */
  private readonly slots = new Map<string, number>();
  private readonly blueprint: Blueprint<never>;

  constructor(blueprint: Blueprint<never>, text: string) {
    this.blueprint = blueprint;
    this.text = text;
    this.enums = blueprint.layout.enums;
    const script = text.replace(PART, (part, verb?: string, argument = "", key?: string) => {
      if (verb === undefined && key === undefined) return part;
      // As long as what it replaces, so that a syntax error is placed rightly.
      const name = `_${this.slots.size}`.padEnd(part.length, "_");
      this.slots.set(name, this.slotOf(verb ?? "get", key ?? argument.replace(/^(['"])(.*)\1$/s, "$2")));
      return name;
    });
    let statements: readonly Expression[];
    try {
      statements = parseScript(script);
    } catch (cause) {
      throw new RangeError(`"${text}" is not an expression. ${messageOf(cause).replace(/"_\d+_*"/, "a name")}`, {
        cause,
      });
    }
    if (statements.length !== 1 || assigns(statements))
      throw new RangeError(
        `"${text}" must be one expression that only reads. Compare with ==, and join with && or ||.`,
      );
    [this.expression] = statements;
  }

  private slotOf(verb: string, selector: string): number {
    if (!FUNCTIONS.includes(verb)) {
      const mend = didYouMean(verb, FUNCTIONS) || ` The functions are ${listOf(FUNCTIONS)}.`;
      throw new RangeError(`There is no function "${verb}" in "${this.text}".${mend}`);
    }
    if (verb === "get") return slotOfKey(this.blueprint, selector);
    if (verb !== "status") select(this.blueprint, selector);
    return this.blueprint.layout.addresses.length + this.calls.push({ verb: verb as Verb, selector }) - 1;
  }

  slot(name: string): number {
    try {
      return this.slots.get(name) ?? slotOfKey(this.blueprint, name);
    } catch (error) {
      if (!namesNode(this.blueprint, name)) throw error;
      throw new RangeError(`"${name}" is a node. Ask about it, as in running(${name}) or holds(${name}).`);
    }
  }

  /** The nodes that it says something of. One that it only says never runs is left out. */
  subjects(expression = this.expression): string[] {
    if (expression.kind === "logic" && expression.operators[0] === "||")
      return expression.operands.flatMap((operand) => this.subjects(operand));
    const calls = this.slotsIn(expression).flatMap((slot) => this.callAt(slot) ?? []);
    const isAbsence = expression.kind === "name" && /^(started|ran|running)$/.test(calls[0]?.verb);
    return isAbsence ? [] : calls.filter(({ verb }) => verb !== "status").map(({ selector }) => selector);
  }

  private callAt(slot: number): Call | undefined {
    return this.calls[slot - this.blueprint.layout.addresses.length];
  }

  private slotsIn(expression: Expression): number[] {
    const names = partsOf(expression).flatMap((part) => (part.kind === "name" ? part.name : []));
    return names.filter((name) => !this.enums.has(name)).map((name) => this.slot(name));
  }

  /** `answers` has one for each call. An entry that is not set is false, and equals nothing. */
  compile(store: Store, answers: readonly (() => unknown)[], onError: (message: string) => void): () => boolean {
    const first = this.blueprint.layout.addresses.length;
    let isUnset = false;
    function read(slot: number): unknown {
      const value = slot < first ? store.read(slot) : answers[slot - first]();
      isUnset ||= value === undefined;
      return value;
    }
    const numbers = new Array(first + answers.length).fill(Number.NaN);
    const view = { layout: store.layout, numbers, read } as Store;
    const compile = (expression: Expression): (() => boolean) => {
      if (expression.kind === "logic") {
        const parts = expression.operands.map(compile);
        return expression.operators[0] === "&&"
          ? () => parts.every((part) => part())
          : () => parts.some((part) => part());
      }
      if (expression.kind === "unary" && expression.operator === "!") {
        const part = compile(expression.operand);
        return () => !part();
      }
      const test = compileTest([expression], this);
      return () => {
        isUnset = false;
        try {
          return test(view);
        } catch (error) {
          if (!isUnset) onError(`"${this.text}" has no value in some ticks. ${messageOf(error)}`);
          return expression.kind === "comparison" && expression.operators.join() === "!=";
        }
      };
    };
    return compile(this.expression);
  }
}
