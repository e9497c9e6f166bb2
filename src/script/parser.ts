import { showValue } from "../blackboard/literals.ts";
import type { Assignment, Expression, ScriptAst } from "./ast.ts";
import { ScriptError } from "./script-error.ts";

export type { ScriptAst } from "./ast.ts";

const MAX_NESTING = 500;

// Text, number, word, operator, or any other character. A number takes in the letters and dots that follow it, so
// that `3foo` and `1.5.2` are refused whole. A word runs to white space or ASCII punctuation: with the `u` flag that
// \p{L} needs, a token of megabytes would overflow the matcher's stack.
const TOKEN =
  /'[^']*'|"[^"]*"|(?:\d+(?:\.\d+)?e[+-]|\d)\w*(?:\.(?!\.)\w*){0,2}|@?[^\s!-/:-@[-^`{-~]+|[-+*/:=!<>]=|&&|\|\||\.\.|\S|$/gi;
const NUMBER = /^(0x[\da-f]+|\d+(\.\d+)?(e[+-]?\d+)?)$/i;
const NAME = /^(@.|[_\p{L}])/u;
const NOT_IN_NAME = /(?!^@)\P{XIDC}/u;
const STARTS_STATEMENT = /^[@_\p{L}(!]/u;
const ASSIGNMENT = /^[-+*/:]?=$/;
const BOOLEAN = /^([Tt]rue|[Ff]alse)$/;

/** Binary operators, loosest first. */
const LEVELS = ["||", "&&", "== != < > <= >=", "| ^", "&", "+ - ..", "* /"];
const COMPARISON_LEVEL = 2;
const LEVEL_OF = new Map(LEVELS.flatMap((operators, level) => operators.split(" ").map((text) => [text, level])));

/** What was likely meant by a token that other languages have. */
const HINTS: readonly [RegExp, string][] = [
  [/^['"]$/, "Close the text with the same quote."],
  [/^[‘’“”]/, "Use straight quotes."],
  [/^[{}$]$/, "Name an entry without braces."],
  [/^(and|or|not)$/i, "Write &&, || or !."],
  [/^(\.$|\d+\D)/, "Numbers look like 12, 0.5, 1e-3 or 0x1F, and entries have no fields."],
  [/^,$/, "Separate statements with ; and decimals with a dot."],
  [/=$/, "Compare with ==, !=, <= or >=, and assign to a name only."],
];

/** Whether a script takes this for the name of an entry or an enum. */
export function isName(token: string): boolean {
  return NAME.test(token) && !NOT_IN_NAME.test(token) && !BOOLEAN.test(token);
}

function numberOf(token: string): number | bigint {
  const value = Number(token);
  const mayBeRounded = value >= 2 ** 53 && value <= 2 ** 64 && /^0x|^\d+$/i.test(token);
  return mayBeRounded && BigInt(token) !== BigInt(value) ? BigInt(token) : value;
}

function hasEffect(node: Expression): boolean {
  return (
    node.kind === "assignment" || (node.kind === "conditional" && (hasEffect(node.ifTrue) || hasEffect(node.ifFalse)))
  );
}

class Parser {
  private readonly text: string;
  private token = "";
  private offset = 0;
  private nesting = 0;
  private afterOperator = -1;

  constructor(text: string) {
    this.text = text;
  }

  statements(): ScriptAst {
    const statements: Expression[] = [];
    this.take();
    while (this.token !== "") {
      if (this.token === ";") {
        this.take();
        continue;
      }
      const first = this.token;
      const start = this.offset;
      const statement = this.expression();
      statements.push(statement);
      if (this.token === ";" || this.token === "") continue;
      // BehaviorTree.CPP needs no semicolons at all, and so reads `a and b` as three statements. Only a statement
      // that can have an effect may go without.
      if (/^(and|or|not)$/i.test(first) && statement.kind === "name") this.fail("an operator", "", first, start);
      if (this.token === "(" && /\w/.test(this.text[this.offset - 1]))
        this.fail("an operator", "Scripts have no functions.");
      if (!hasEffect(statement) || !STARTS_STATEMENT.test(this.token))
        this.fail('an operator or ";"', "Remove it, or put an operator before it.");
    }
    return statements;
  }

  /** Moves on, and returns the token that it leaves. At the end, the token is empty. */
  private take(): string {
    const taken = this.token;
    const start = this.offset + taken.length;
    // Unlike `exec`, this makes no array. All that the pattern passes over is white space.
    TOKEN.lastIndex = start;
    TOKEN.test(this.text);
    this.token = this.text.slice(start, TOKEN.lastIndex).trimStart();
    this.offset = TOKEN.lastIndex - this.token.length;
    return taken;
  }

  private fail(expected: string, fix: string, found = this.token, at = this.offset): never {
    const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1] ?? fix;
    const what = found === "" ? "the end of the script" : showValue(found);
    throw new ScriptError(`Expected ${expected} at character ${at + 1}, but found ${what}. ${hint}`, at);
  }

  private expect(wanted: string, opener: string): void {
    if (this.token !== wanted) this.fail(`"${wanted}"`, `Each "${opener}" needs its "${wanted}".`);
    this.take();
  }

  /** Skips the token that opens a level of nesting, and reads what is inside. */
  private nested(read: () => Expression): Expression {
    // An operator and the bracket after it are one level, as in `a * (b + c)`.
    const levels = this.token === "(" && this.offset === this.afterOperator ? 0 : 1;
    if (this.nesting + levels > MAX_NESTING) {
      throw new ScriptError(
        `The script has more than ${MAX_NESTING} levels of nesting at character ${this.offset + 1}. Split it into statements.`,
        this.offset,
      );
    }
    this.nesting += levels;
    if (this.take() !== "(") this.afterOperator = this.offset;
    const inner = read.call(this);
    this.nesting -= levels;
    return inner;
  }

  private operand(): Expression {
    if (this.token === "-" || this.token === "~" || this.token === "!")
      return { kind: "unary", operator: this.token, operand: this.nested(this.operand) };
    if (this.token === "(") {
      const inner = this.nested(this.expression);
      this.expect(")", "(");
      return inner;
    }
    if (NUMBER.test(this.token)) return { kind: "literal", value: numberOf(this.take()) };
    if (BOOLEAN.test(this.token)) return { kind: "literal", value: this.take().length === 4 };
    if (isName(this.token)) return { kind: "name", name: this.take() };
    if (/^['"]./s.test(this.token)) return { kind: "literal", value: this.take().slice(1, -1) };
    this.fail("a value", "Put a number, a name or 'text' there.");
  }

  /** Skips a binary operator, and reads its second operand. */
  private rightSide(level: number): Expression {
    this.take();
    this.afterOperator = this.offset;
    this.nesting++;
    const right = this.binary(level + 1);
    this.nesting--;
    return right;
  }

  private binary(loosest: number): Expression {
    let left = this.operand();
    for (let level = LEVEL_OF.get(this.token) ?? -1; level >= loosest; level = LEVEL_OF.get(this.token) ?? -1) {
      const operators = [this.token];
      const operands = [left, this.rightSide(level)];
      while (LEVEL_OF.get(this.token) === level) {
        operators.push(this.token);
        operands.push(this.rightSide(level));
      }
      const kind = level < COMPARISON_LEVEL ? "logic" : level > COMPARISON_LEVEL ? "arithmetic" : "comparison";
      left = { kind, operators, operands };
    }
    return left;
  }

  private expression(): Expression {
    const left = this.binary(0);
    if (left.kind === "name" && ASSIGNMENT.test(this.token)) {
      return {
        kind: "assignment",
        operator: this.token as Assignment["operator"],
        key: left.name,
        value: this.nested(this.expression),
      };
    }
    if (this.token !== "?") return left;
    const ifTrue = this.nested(this.expression);
    if ((this.token as string) !== ":") this.expect(":", "?");
    return { kind: "conditional", test: left, ifTrue, ifFalse: this.nested(this.expression) };
  }
}

/** Reads a script, or throws a {@link ScriptError}. */
export function parseScript(text: string): ScriptAst {
  return new Parser(text).statements();
}

/** The names in a script, which may be half typed, each with the operator that assigns to it, if one does. */
export function namesIn(text: string): { name: string; offset: number; operator?: string }[] {
  TOKEN.lastIndex = 0;
  const tokens = [...text.matchAll(TOKEN)];
  const openQuote = tokens.findIndex(([token]) => token === "'" || token === '"');
  return tokens.slice(0, openQuote).flatMap(({ 0: name, index: offset }, index) => {
    const [next] = tokens[index + 1];
    return isName(name) ? { name, offset, operator: ASSIGNMENT.test(next) ? next : undefined } : [];
  });
}
