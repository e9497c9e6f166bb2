import { blank, withoutComments } from "./lexical.ts";

export interface Macro {
  readonly name: string;
  /** Missing if it takes no brackets. A last one that takes the rest ends in `...`. */
  readonly parameters?: readonly string[];
  readonly body: string;
  /** Where in its file it is defined, and where it is undefined. */
  readonly from: number;
  until: number;
}

/** A file's code, with blanks for comments, directives and the branches that were not taken. */
export interface Stripped {
  readonly code: string;
  readonly macros: readonly Macro[];
  /** How many ways there are through the `#if` that has the most. */
  readonly ways: number;
}

interface Directive {
  readonly word: string;
  readonly rest: string;
  readonly start: number;
  readonly end: number;
}

const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:.*\\[ \t]*\r?\n)*.*)/gm;

/** Nothing is known of the build's flags, so only a condition that needs none has an answer. */
function truthOf({ word, rest }: Directive): boolean | undefined {
  if (word === "else" || (word === "ifdef" && rest === "__cplusplus")) return true;
  if (/^\(?\s*(0|false)\s*\)?$/.test(rest)) return false;
  return /^\(?\s*(1|true)\s*\)?$/.test(rest) || undefined;
}

/** For each `#if`, the branches that some build may take. */
function choicesIn(directives: readonly Directive[]): Directive[][] {
  const all: Directive[][] = [];
  const open: Directive[][] = [];
  const failing = new Set<Directive | undefined>();
  for (const directive of directives) {
    if (directive.word.startsWith("if")) {
      open.push([directive]);
      all.push(open[open.length - 1]);
    } else if (directive.word.startsWith("el")) open.at(-1)?.push(directive);
    else if (directive.word === "endif") open.pop();
    else if (directive.word === "error") failing.add(open.at(-1)?.at(-1));
  }
  return all.map((branches) =>
    branches
      .slice(0, branches.findIndex(truthOf) + 1 || undefined)
      .filter((branch) => truthOf(branch) !== false && !failing.has(branch)),
  );
}

function readMacro({ rest, start }: Directive): Macro[] {
  const [, name, list, body] = /^(\w+)(?:\(([^)]*)\))?(.*)/s.exec(rest) ?? [];
  if (name === undefined) return [];
  const parameters = list?.split(",").flatMap((parameter) => parameter.replace(/\s/g, "") || []);
  return [{ name, parameters, body: body.trim(), from: start, until: Infinity }];
}

/** Takes the branch with the number `way` of each `#if`, or else its last. */
export function stripDirectives(text: string, way: number): Stripped {
  const source = withoutComments(text);
  const directives = Array.from(source.matchAll(DIRECTIVE), ({ 0: line, 1: word, 2: tail, index: start }) => {
    return { word, rest: tail.replace(/\\[ \t]*\r?\n/g, " ").trim(), start, end: start + line.length };
  });
  const choices = choicesIn(directives);
  const taken = new Set(choices.map((branches) => branches[way] ?? branches.at(-1)));
  const macros: Macro[] = [];
  const parts: string[] = [];
  const live = [true];
  let done = 0;
  for (const directive of directives) {
    const { word, rest, start, end } = directive;
    parts.push(live.at(-1) ? source.slice(done, start) + blank(end - start) : blank(end - done));
    done = end;
    if (/^(el|endif)/.test(word) && live.length > 1) live.pop();
    if (/^(if|el)/.test(word)) live.push(live.at(-1) === true && taken.has(directive));
    else if (word === "define" && live.at(-1)) macros.push(...readMacro(directive));
    else if (word === "undef" && live.at(-1)) {
      for (const macro of macros) if (macro.name === rest) macro.until = Math.min(macro.until, start);
    }
  }
  const ways = choices.reduce((most, { length }) => Math.max(most, length), 1);
  return { code: parts.join("") + source.slice(done), macros, ways };
}
