import type { Blueprint } from "../../compile/blueprint.ts";
import { didYouMean } from "../../model/suggest.ts";
import { hasKey, keysOf } from "../entries/entry-plan.ts";
import type { Claims } from "../options.ts";
import { Formula, namesNode } from "./formula.ts";

/** One side of a guard or a response: some nodes, maybe negated, or else an expression. */
export type Term = { readonly selector: string; readonly isNegated: boolean } | Formula;

/** Reads the texts of the properties, each once. */
export class Terms {
  readonly formulas = new Map<string, Formula>();
  /** The nodes that a property takes for conditions. */
  readonly conditions: string[] = [];
  private readonly blueprint: Blueprint<never>;

  constructor(blueprint: Blueprint<never>, { guard = [], never = [], responds = [] }: Claims) {
    this.blueprint = blueprint;
    for (const text of never) this.formula(text);
    for (const term of guard.map(([condition]) => this.term(condition)))
      if (!(term instanceof Formula)) this.conditions.push(term.selector);
    for (const term of responds.flatMap(([trigger, response]) => [this.term(trigger), this.term(response)]))
      if (!(term instanceof Formula) && term.isNegated) this.conditions.push(term.selector);
    for (const { calls } of this.formulas.values())
      for (const { verb, selector } of calls) if (verb === "holds") this.conditions.push(selector);
  }

  formula(text: string): Formula {
    const formula = this.formulas.get(text) ?? new Formula(this.blueprint, text);
    this.formulas.set(text, formula);
    return formula;
  }

  term(text: string): Term {
    const { blueprint } = this;
    if (namesNode(blueprint, text)) return { selector: text, isNegated: false };
    const selector = text.replace(/^\s*!\s*/, "");
    if (namesNode(blueprint, selector)) return { selector, isNegated: true };
    if (/[(){}<>=&|]/.test(selector) || hasKey(blueprint, selector)) return this.formula(text);
    const known = blueprint.records.flatMap((node) => (selector.includes("/") ? node.path : [node.id, node.name]));
    const hint = didYouMean(selector, new Set([...known, ...keysOf(blueprint)]));
    throw new RangeError(`No node has the type, name or path "${selector}".${hint}`);
  }
}
