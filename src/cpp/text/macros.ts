import { applyEdits, type TextEdit } from "../../model/text-edit.ts";
import type { Macro } from "./directives.ts";
import { LITERAL, macroArguments } from "./lexical.ts";

/** The macro of a name, at an offset of the file that is being expanded. */
export type FindMacro = (name: string, offset: number) => Macro | undefined;

/** Code with its macros expanded. */
export interface Expanded {
  readonly code: string;
  /** The offset in the file for one in `code`. All that a macro gave stands at the macro's name. */
  originOf(offset: number): number;
}

const WORDS = String.raw`${LITERAL}|\w+`;
const BODY_PARTS = new RegExp(String.raw`${LITERAL}|\s*##\s*|#\s*\w+|\w+|\s+|[\s\S]`, "g");
/** Macros can double their text at each level. Past this many characters in a file, they stay as they are. */
const MOST_EXPANDED = 4_000_000;
const MOST_NESTED = 64;

function substitute({ parameters = [], body }: Macro, args: string[], expand: (text: string) => string): string {
  const given = new Map(
    parameters.map((name, index) =>
      name.endsWith("...")
        ? [name.slice(0, -3) || "__VA_ARGS__", args.slice(index).join(", ")]
        : [name, args[index] ?? ""],
    ),
  );
  const optional = /__VA_OPT__\s*\(([^()]*)\)|(,)(?:\s*##)?(?=\s*__VA_ARGS__)/g;
  const parts = body.replace(optional, given.get("__VA_ARGS__") ? "$1$2" : "").match(BODY_PARTS) ?? [];
  const pastes = (index: number) => parts[index]?.trim() === "##";
  const substituted = parts.map((part, index) => {
    if (pastes(index)) return "";
    if (part[0] === "#") return JSON.stringify(given.get(part.slice(1).trim())?.replace(/\s+/g, " ") ?? "");
    const argument = given.get(part);
    if (argument === undefined) return part;
    return pastes(index - 1) || pastes(index + 1) ? argument : expand(argument);
  });
  return substituted.join("");
}

/**
 * What to put for a name in capitals that is the macro of a library, where the parser would trip over it:
 * `class EXPORT Name`, and `Q_OBJECT` or `DECLARE(Name)` as a statement with no semicolon.
 */
function mendForeignMacro(text: string, name: string, start: number): TextEdit | undefined {
  if (!/^[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(name)) return undefined;
  const call = macroArguments(text, start + name.length);
  const end = call?.end ?? start + name.length;
  let last = start - 1;
  while (last >= 0 && text[last] <= " ") last--;
  const before = text.slice(Math.max(0, last - 30), last + 1);
  const next = /(\s*)(\w+|.|$)/sy;
  next.lastIndex = end;
  const [, gap, after] = next.exec(text) as string[];
  if (/\b(class|struct)$/.test(before)) return /^(?!final$)\w/.test(after) ? { start, end, text: "" } : undefined;
  const isInList = /(return|[=(,]|List)\s*\{$/.test(before) || /PORT(?<!EXPORT|IMPORT)/.test(name);
  const startsStatement = !isInList && /(^|[;{})]|public:|private:|protected:)$/.test(before);
  if (!startsStatement || !/^([A-Za-z_~}]|$)/.test(after)) return undefined;
  if (call) return { start, end, text: /REGISTER|NODE/.test(name) ? `${text.slice(start, end)};` : "" };
  // Before another word on its line, it may as well be the name of a type.
  const standsAlone = (gap.includes("\n") && after !== "}") || /^Q_|EXPORT|PUBLIC|LOCAL|API|INLINE/.test(name);
  return standsAlone ? { start, end, text: "" } : undefined;
}

export function expandMacros(code: string, find: FindMacro): Expanded {
  let spent = 0;

  function replacementsIn(text: string, hidden: readonly string[], origin?: number): TextEdit[] {
    const found: TextEdit[] = [];
    const words = new RegExp(WORDS, "g");
    for (let match = words.exec(text); match; match = words.exec(text)) {
      const { 0: name, index: start } = match;
      const at = origin ?? start;
      const macro = find(name, at);
      const replacement = macro ? use(macro, text, start, hidden, at) : mendForeignMacro(text, name, start);
      if (replacement === undefined) continue;
      found.push(replacement);
      words.lastIndex = replacement.end;
    }
    return found;
  }

  function use(macro: Macro, text: string, start: number, hidden: readonly string[], at: number) {
    if (hidden.includes(macro.name) || hidden.length > MOST_NESTED || spent > MOST_EXPANDED) return undefined;
    const afterName = start + macro.name.length;
    const call = macro.parameters ? macroArguments(text, afterName) : { args: [], end: afterName };
    if (call === undefined) return undefined;
    const expand = (part: string, name: string) => applyEdits(part, replacementsIn(part, [...hidden, name], at));
    const body = substitute(macro, call.args, (argument) => expand(argument, ""));
    spent += body.length + 1;
    return { start, end: call.end, text: expand(body, macro.name) };
  }

  const replacements = replacementsIn(code, []);
  return {
    code: applyEdits(code, replacements),
    originOf(offset) {
      let shift = 0;
      for (const { start, end, text } of replacements) {
        if (offset < start + shift) break;
        if (offset < start + shift + text.length) return start;
        shift += text.length - (end - start);
      }
      return offset - shift;
    },
  };
}
