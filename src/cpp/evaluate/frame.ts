import type { Meaning, Scope } from "../symbols/symbols.ts";
import type { Node } from "../text/units.ts";
import type { Place, Value } from "./values.ts";

export interface Variable {
  value: Value;
  /** The frame's `doubt` where it was declared. */
  readonly doubt: number;
}

/** One call of a function. */
export class Frame {
  scope: Scope;
  variables: Map<string, Variable>;
  readonly results: Value[] = [];
  /** How many of the branches and loops around the present statement may or may not run. */
  doubt = 0;
  /** Set while statements are being left. */
  leaving: "return" | "break" | "continue" | undefined;

  constructor(scope: Scope, captured?: Frame) {
    this.scope = scope;
    // A lambda may run any number of times, so what it assigns to a captured variable is in doubt.
    if (captured) this.doubt = captured.doubt + 1;
    this.variables = new Map(captured?.variables);
  }

  at(node: Node): Place {
    return { unit: this.scope.unit, node };
  }

  declare(name: string, value: Value): void {
    this.variables.set(name, { value, doubt: this.doubt });
  }

  alias(name: string, meaning: Meaning): void {
    this.scope = { ...this.scope, bindings: new Map(this.scope.bindings).set(name, meaning) };
  }

  /** The arguments that a parameter such as `ids...` was given. */
  valuesOfPack(name: string): readonly Value[] | undefined {
    const pack = this.variables.get(`${name}...`)?.value;
    return pack?.is === "list" ? pack.items : undefined;
  }

  /** The types that a template's parameter such as `Nodes...` was given. */
  typesOfPack(name: string): readonly Meaning[] | undefined {
    const pack = this.scope.bindings.get(name);
    return pack?.name === "..." ? pack.args : undefined;
  }

  /** Runs code that the program may or may not run. */
  perhaps<Result>(step: () => Result): Result {
    this.doubt++;
    const result = step();
    this.doubt--;
    this.leaving = undefined;
    return result;
  }

  /** Runs code whose variables end with it. */
  inBlock(step: () => void): void {
    const { variables } = this;
    this.variables = new Map(variables);
    step();
    this.variables = variables;
  }
}
