/** A raw string, a string or a character. An apostrophe after a digit only separates digits. */
export const LITERAL = String.raw`R"(?<fence>[^\s()\\]{0,16})\([\s\S]*?\)\k<fence>"|"(?:[^"\\\n]|\\\r?[\s\S])*"|(?<![\da-fA-F])'(?:[^'\\\n]|\\.){1,10}'`;

const COMMENTS = new RegExp(String.raw`${LITERAL}|//(?:.*\\\r?\n)*.*|/\*[\s\S]*?(?:\*/|$)`, "g");
const PUNCTUATION = new RegExp(`${LITERAL}|[(){},]`, "g");

export function blank(length: number): string {
  return " ".repeat(length);
}

/** The text with blanks for its comments, so that offsets stay. */
export function withoutComments(text: string): string {
  return text.replace(COMMENTS, (match) => (match[0] === "/" ? blank(match.length) : match));
}

/** How many more brackets the text opens than it closes. */
export function openBrackets(text: string): number {
  let depth = 0;
  for (const [mark] of text.matchAll(PUNCTUATION)) {
    if (mark === "(" || mark === "{") depth++;
    else if (mark === ")" || mark === "}") depth--;
  }
  return depth;
}

/** The arguments of a macro whose name ends at `from`, and where they end. As in C++, only `()` hides a comma. */
export function macroArguments(text: string, from: number): { args: string[]; end: number } | undefined {
  const opening = /\s*\(/y;
  opening.lastIndex = from;
  if (!opening.test(text)) return undefined;
  const args: string[] = [];
  let start = opening.lastIndex;
  let depth = 1;
  const marks = new RegExp(PUNCTUATION);
  marks.lastIndex = start;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    if (match[0] === "(") depth++;
    else if (match[0] === ")") depth--;
    if (depth > 1 || (depth === 1 && match[0] !== ",")) continue;
    args.push(text.slice(start, match.index).trim());
    start = marks.lastIndex;
    if (depth === 0) return { args, end: start };
  }
  return undefined;
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[A-Za-z_]\w*/g));
}
