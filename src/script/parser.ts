import { parseNumber, showValue } from "../blackboard/literals.ts";
import type { Assignment, Expression, ScriptAst } from "./ast.ts";
import { ScriptError } from "./script-error.ts";

export type { ScriptAst } from "./ast.ts";

const MAX_NESTING = 500;

// Text, number, word, operator, or any other character. A number takes in the letters and dots that follow it, so
// that `3foo` and `1.5.2` are refused whole. A word runs to white space or ASCII punctuation: with the `u` flag that
// \p{L} needs, a token of megabytes would overflow the matcher's stack.
const TOKEN =
  /'[^']*'|"[^"]*"|(?:\d+(?:\.\d+)?e[+-]|\d)\w*(?:\.(?!\.)\w*){0,2}|@?[^\s!-/:-@[-^`{-~]+|[-+*/:=!<>]=|&&|\|\||\.\.|\S|$/gi;
const NUMBER = /^(0x[\da-f]+|\d+)$|^\d+(\.\d+)?(e[+-]?\d+)?$/i;
const NAME = /^(@.|[_\p{L}])/u;
const NOT_IN_NAME = /(?!^@)\P{XIDC}/u;
const STARTS_STATEMENT = /^[@_\p{L}(!]/u;
const ASSIGNMENT = /^[-+*/:]?=$/;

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

function hasEffect(node: Expression): boolean {
  return (
    node.kind === "assignment" || (node.kind === "conditional" && (hasEffect(node.ifTrue) || hasEffect(node.ifFalse)))
  );
}

/** Reads a script, or throws a {@link ScriptError}. */
export function parseScript(text: string): ScriptAst {
  const tokens = text.matchAll(TOKEN);
  let token = "";
  let offset = 0;
  let nesting = 0;
  let afterOperator = -1;

  /** Moves on, and returns the token that it leaves. At the end, the token is empty. */
  function take(): string {
    const taken = token;
    ({ 0: token, index: offset } = tokens.next().value as RegExpExecArray);
    return taken;
  }

  function fail(expected: string, fix: string, found = token, at = offset): never {
    const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1] ?? fix;
    const what = found === "" ? "the end of the script" : showValue(found);
    throw new ScriptError(`Expected ${expected} at character ${at + 1}, but found ${what}. ${hint}`, at);
  }

  function expect(wanted: string, opener: string): void {
    if (token !== wanted) fail(`"${wanted}"`, `Each "${opener}" needs its "${wanted}".`);
    take();
  }

  /** Skips the token that opens a level of nesting, and reads what is inside. */
  function nested(read: () => Expression): Expression {
    // An operator and the bracket after it are one level, as in `a * (b + c)`.
    const levels = token === "(" && offset === afterOperator ? 0 : 1;
    if (nesting + levels > MAX_NESTING) {
      throw new ScriptError(
        `The script has more than ${MAX_NESTING} levels of nesting at character ${offset + 1}. Split it into statements.`,
        offset,
      );
    }
    nesting += levels;
    if (take() !== "(") afterOperator = offset;
    const inner = read();
    nesting -= levels;
    return inner;
  }

  function operand(): Expression {
    if (token === "-" || token === "~" || token === "!")
      return { kind: "unary", operator: token, operand: nested(operand) };
    if (token === "(") {
      const inner = nested(expression);
      expect(")", "(");
      return inner;
    }
    if (/^([Tt]rue|[Ff]alse)$/.test(token)) return { kind: "literal", value: take().length === 4 };
    if (NAME.test(token) && !NOT_IN_NAME.test(token)) return { kind: "name", name: take() };
    if (/^['"]./s.test(token)) return { kind: "literal", value: take().slice(1, -1) };
    const [, whole] = NUMBER.exec(token) ?? fail("a value", "Put a number, a name or 'text' there.");
    const value = parseNumber(take()) as number;
    const rounded = whole !== undefined && value <= 2 ** 64 && BigInt(whole) !== BigInt(value);
    return { kind: "literal", value: rounded ? BigInt(whole) : value };
  }

  function binary(loosest: number): Expression {
    let left = operand();
    for (let level = LEVEL_OF.get(token) ?? -1; level >= loosest; level = LEVEL_OF.get(token) ?? -1) {
      const operators = [];
      const operands = [left];
      while (LEVEL_OF.get(token) === level) {
        operators.push(take());
        afterOperator = offset;
        nesting++;
        operands.push(binary(level + 1));
        nesting--;
      }
      const kind = level < COMPARISON_LEVEL ? "logic" : level > COMPARISON_LEVEL ? "arithmetic" : "comparison";
      left = { kind, operators, operands };
    }
    return left;
  }

  function expression(): Expression {
    const left = binary(0);
    if (left.kind === "name" && ASSIGNMENT.test(token)) {
      return {
        kind: "assignment",
        operator: token as Assignment["operator"],
        key: left.name,
        value: nested(expression),
      };
    }
    if (token !== "?") return left;
    const ifTrue = nested(expression);
    if ((token as string) !== ":") expect(":", "?");
    return { kind: "conditional", test: left, ifTrue, ifFalse: nested(expression) };
  }

  const statements: Expression[] = [];
  take();
  while (token !== "") {
    if (token === ";") {
      take();
      continue;
    }
    const [first, start] = [token, offset];
    const statement = expression();
    statements.push(statement);
    if (token === ";" || token === "") continue;
    // BehaviorTree.CPP needs no semicolons at all, and so reads `a and b` as three statements. Only a statement
    // that can have an effect may go without.
    if (/^(and|or|not)$/i.test(first) && statement.kind === "name") fail("an operator", "", first, start);
    if (token === "(" && /\w/.test(text[offset - 1])) fail("an operator", "Scripts have no functions.");
    if (!hasEffect(statement) || !STARTS_STATEMENT.test(token))
      fail('an operator or ";"', "Remove it, or put an operator before it.");
  }
  return statements;
}
