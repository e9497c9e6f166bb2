/** The statements of a script, in order; none for an empty script. */
export type ScriptAst = readonly Expression[];

export type Expression = Literal | Name | Unary | Chain | Conditional | Assignment;

/** A whole number that a double cannot hold exactly is a bigint. */
export interface Literal {
  readonly kind: "literal";
  readonly value: number | bigint | boolean | string;
}

/** An enum if there is one of that name, else a blackboard entry. */
export interface Name {
  readonly kind: "name";
  readonly name: string;
}

export interface Unary {
  readonly kind: "unary";
  readonly operator: "-" | "~" | "!";
  readonly operand: Expression;
}

/**
 * Operands joined by operators of one precedence: `operators[i]` stands between `operands[i]` and `operands[i + 1]`.
 * It is a list, so that a long sum makes a wide tree and not a deep one.
 */
export interface Chain {
  readonly kind: "logic" | "comparison" | "arithmetic";
  readonly operators: readonly string[];
  readonly operands: readonly Expression[];
}

export interface Conditional {
  readonly kind: "conditional";
  readonly test: Expression;
  readonly ifTrue: Expression;
  readonly ifFalse: Expression;
}

export interface Assignment {
  readonly kind: "assignment";
  readonly operator: ":=" | "=" | "+=" | "-=" | "*=" | "/=";
  readonly key: string;
  readonly value: Expression;
}
