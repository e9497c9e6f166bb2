import type { CppTarget } from "./release.ts";
import { isAtLeast } from "./target.ts";

/** The scripts that a release takes. Only their form matters here, so operators have no precedence. */
interface Grammar {
  readonly blanks: RegExp;
  readonly value: RegExp;
  readonly operator: RegExp;
  /** Up to 4.8: operators of two groups need brackets between them, as does a second assignment or `?`. */
  readonly groups?: readonly (readonly string[])[];
}

const ARITHMETIC = ["+", "-", "*", "/"];
const BITS = ["!", "~", "&", "|", "^"];
const COMPARISONS = ["==", "!=", "<", ">", "<=", ">="];
const OPERATOR = /[-+*/:=!<>]=|&&|\|\||\.\.|[-+*/&|^<>=]/y;

const MODERN: Grammar = {
  blanks: /[ \t\n\r]*/y,
  value:
    /'[^']*'|0[xX][\da-fA-F]+(?![\w.])|\d+(?:\.\d+(?!\d)|(?!\d|\.(?!\.)))(?:[eE][+-]?\d+)?(?![\w@])|[A-Za-z_@]\w*/y,
  operator: OPERATOR,
};

function grammarOf(target: CppTarget): Grammar {
  if (isAtLeast(target, "btcpp-4.9")) return MODERN;
  const hasRootKeys = isAtLeast(target, "btcpp-4.6");
  const text = String.raw`'[^'\x80-\u{10ffff}]*'|"[^"\x80-\u{10ffff}]*"`;
  const number = String.raw`(?:0[xX][\da-fA-F]+|\+?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])`;
  return {
    blanks: /(?:[ \t\n]|\\?\r?\n)*/y,
    value: new RegExp(String.raw`true|false|${text}|${number}|[\p{XIDS}_${hasRootKeys ? "@" : ""}]\p{XIDC}*`, "uy"),
    operator: hasRootKeys ? OPERATOR : /[-+*/:=!<>]=|&&|\|\||[-+*/&|^<>=]/y,
    groups: target === "btcpp-4.6" ? [[...ARITHMETIC, ".."], BITS, COMPARISONS] : [ARITHMETIC, BITS, [".."]],
  };
}

/** What was likely meant, by the text at which a script stops making sense. */
const HINTS: readonly [RegExp, string][] = [
  [/^"[^"]*"/, "Put text in single quotes."],
  [/^'[^']*'/, "Its texts take only ASCII characters."],
  [/^['"]/, "Close the text with the same quote."],
  [/^[{}$]/, "Name an entry without braces."],
  [/^(and|or|not)\b/i, "Write &&, || or !."],
  [/^@/, "It has no @ keys. Pass the entry to each subtree."],
  [/^\.\./, "Join texts with +."],
  [/^(\.|\d)/, "Numbers look like 12, 0.5, 1e-3 or 0x1F, and entries have no fields."],
  [/^\P{ASCII}/u, "Write names and operators in ASCII."],
];

/** An expression that is open: the whole statement, or what stands after a `(` or `?`. */
interface Level {
  readonly closer?: string;
  /** The first operator that belongs to a group. */
  grouped?: string;
  hasAssignment?: boolean;
  hasChoice?: boolean;
}

class Reader {
  private readonly grammar: Grammar;
  private readonly text: string;
  private readonly levels: Level[] = [{}];
  private at = 0;

  constructor(grammar: Grammar, text: string) {
    this.grammar = grammar;
    this.text = text;
  }

  problem(): string | undefined {
    this.take(this.grammar.blanks);
    if (this.at === this.text.length) return "It is empty. Remove it.";
    for (;;) {
      const problem = this.operand() ?? this.closers();
      if (problem !== undefined) return problem;
      if (this.at === this.text.length) return undefined;
      const operator = this.take(this.grammar.operator) ?? this.take(/[?:]/y);
      const next = operator === undefined ? this.separator() : this.note(operator);
      if (next !== undefined || (operator === undefined && this.at === this.text.length)) return next;
    }
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const token = pattern.exec(this.text)?.[0];
    if (token === undefined) return undefined;
    const { blanks } = this.grammar;
    blanks.lastIndex = pattern.lastIndex;
    blanks.test(this.text);
    this.at = blanks.lastIndex;
    return token;
  }

  private expected(what: string, fix: string): string {
    const rest = this.text.slice(this.at, this.at + 100);
    const found = rest === "" ? "the end of the script" : JSON.stringify(/^\S{1,20}|./s.exec(rest)?.[0]);
    const hint = HINTS.find(([pattern]) => pattern.test(rest))?.[1] ?? fix;
    return `Expected ${what} at character ${this.at + 1}, but found ${found}. ${hint}`;
  }

  private operand(): string | undefined {
    for (let prefix = this.take(/[-~!(]/y); prefix; prefix = this.take(/[-~!(]/y)) {
      const problem = prefix === "(" ? void this.levels.push({ closer: ")" }) : this.note(prefix);
      if (problem !== undefined) return problem;
    }
    const huge = this.grammar.groups && this.take(/[1-9]\d{19,}(?![\d.eE])/y);
    if (huge) return "It has a whole number of more than 64 bits. Write that with an exponent, as in 1e20.";
    const name = this.grammar.groups && this.take(/(true|false)\w+/y);
    if (name) return `It reads no name that starts with true or false. Rename ${name}.`;
    return this.take(this.grammar.value)
      ? undefined
      : this.expected("a value", "Put a number, a name or 'text' there.");
  }

  private closers(): string | undefined {
    while (this.levels.at(-1)?.closer === ")" && this.take(/\)/y)) this.levels.pop();
    return this.at === this.text.length ? this.unclosed() : undefined;
  }

  private unclosed(): string | undefined {
    const closer = this.levels.at(-1)?.closer;
    return closer && this.expected(`"${closer}"`, `Each "${closer === ")" ? "(" : "?"}" needs its "${closer}".`);
  }

  private separator(): string | undefined {
    if (this.levels.length > 1) return this.unclosed();
    this.levels[0] = {};
    if (this.grammar.groups === undefined) return void this.take(/[; \t\n\r]*/y);
    if (!this.take(/;/y)) return this.expected('an operator or ";"', "Put one before it.");
    return this.at === this.text.length ? 'It ends with ";". Remove that.' : undefined;
  }

  private note(operator: string): string | undefined {
    const { groups } = this.grammar;
    const level = this.levels.at(-1) as Level;
    if (operator === ":") {
      if (level.closer !== ":") return 'It has a ":" with no "?" before it. To assign, write :=.';
      return void this.levels.pop();
    }
    if (operator === "?") {
      if (groups && level.hasChoice) return 'It has a second "?". Put that choice in brackets.';
      level.hasChoice = true;
      return void this.levels.push({ closer: ":" });
    }
    if (/^[-+*/:]?=$/.test(operator)) {
      if (groups && level.hasAssignment) return 'It has two assignments in one statement. Put a ";" between them.';
      if (!groups && level.hasChoice) return 'It has an assignment after the ":" of a choice. Put that in brackets.';
      level.hasAssignment = true;
      level.hasChoice = false;
    }
    const group = groups?.find((operators) => operators.includes(operator));
    if (group === undefined) return undefined;
    level.grouped ??= operator;
    if (group.includes(level.grouped)) return undefined;
    return `It mixes ${level.grouped} and ${operator}. Put one of them in brackets, with its operands.`;
  }
}

const grammars = new Map<CppTarget, Grammar>();

/** Why a release of format 4 cannot parse a script, and how to mend that; or nothing. */
export function scriptProblem(target: CppTarget, text: string): string | undefined {
  const grammar = grammars.get(target) ?? grammarOf(target);
  grammars.set(target, grammar);
  return new Reader(grammar, text).problem();
}
