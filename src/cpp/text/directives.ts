import { blank, openBrackets, withoutComments } from "./lexical.ts";

export interface Macro {
  readonly name: string;
  /** Missing if it takes no brackets. A last one that takes the rest ends in `...`. */
  readonly parameters?: readonly string[];
  readonly body: string;
  /** Where in its file it is defined, and where it is undefined. */
  readonly from: number;
  until: number;
}

/** A file's code, with blanks for comments, directives and dead branches. */
export interface Stripped {
  readonly code: string;
  readonly macros: readonly Macro[];
}

/** An `#if` that has not met its `#endif`. */
interface Conditional {
  /** Where its present branch starts. */
  start: number;
  isLive: boolean;
  /** No later branch counts. */
  isSettled: boolean;
}

const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:.*\\[ \t]*\r?\n)*.*)/gm;

/** Nothing is known of the build's flags, so only a condition that needs none has an answer. */
function truthOf(directive: string, condition: string): boolean | undefined {
  if (directive === "else" || (directive === "ifdef" && condition === "__cplusplus")) return true;
  if (/^\(?\s*(0|false)\s*\)?$/.test(condition)) return false;
  return /^\(?\s*(1|true)\s*\)?$/.test(condition) || undefined;
}

/** Whether another branch can follow this one and still be C++. Two heads for one body cannot. */
function standsAlone(branch: string): boolean {
  return openBrackets(branch) === 0 && /^$|[;},]$|^[A-Z]\w+\s*\([\s\S]*\)$/.test(branch.trim());
}

function readMacro(definition: string, from: number): Macro[] {
  const [, name, list, body] = /^(\w+)(?:\(([^)]*)\))?([\s\S]*)/.exec(definition) ?? [];
  if (name === undefined) return [];
  const parameters = list?.split(",").flatMap((parameter) => parameter.replace(/\s/g, "") || []);
  return [{ name, parameters, body: body.trim(), from, until: Infinity }];
}

/** Keeps every branch of an `#if` that some build may take, since a node of any build may be in a tree. */
export function stripDirectives(text: string): Stripped {
  const source = withoutComments(text);
  const macros: Macro[] = [];
  const open: Conditional[] = [];
  const parts: string[] = [];
  const isLive = () => open.every((conditional) => conditional.isLive);
  let done = 0;
  for (const { 0: line, 1: directive, 2: tail, index } of source.matchAll(DIRECTIVE)) {
    const before = source.slice(done, index);
    parts.push(isLive() ? before : blank(before), blank(line));
    done = index + line.length;
    const rest = tail.replace(/\\[ \t]*\r?\n/g, " ").trim();
    if (directive.startsWith("if")) open.push({ start: parts.length, isLive: false, isSettled: false });
    const last = open.at(-1);
    if (last && /^(if|el)/.test(directive)) {
      const truth = truthOf(directive, rest);
      if (last.isLive && !standsAlone(parts.slice(last.start).join(""))) last.isSettled = true;
      last.isLive = !last.isSettled && truth !== false;
      last.isSettled ||= truth === true;
      last.start = parts.length;
    } else if (directive === "endif") open.pop();
    else if (directive === "define" && isLive()) macros.push(...readMacro(rest, index));
    else if (directive === "undef" && isLive()) {
      for (const macro of macros) if (macro.name === rest) macro.until = Math.min(macro.until, index);
    }
  }
  return { code: parts.join("") + source.slice(done), macros };
}
