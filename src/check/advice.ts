import { type Diagnostic, reworded } from "../model/diagnostic.ts";

/** How a setting is spelt where a message is shown, given its flag in camel case. `undefined` keeps the flag. */
export type Spelling = (flag: string, value: string | undefined) => string | undefined;

/** A flag and its value, if it has one. Quoted text is the user's, and is matched only to be passed over. */
const FLAG = /"[^"\n]*"|(?<![^\s(])--([a-z][a-z-]*)(?: (?!(?:or|takes) )([^\s)]+?)(?=\.?(?:\s|$)))?/g;
const FOR_CODE = / or, in code, the option `\w+`/;

/** Messages advise the flags of the command line. This puts other words in their place. */
export function respellFlags(message: string, spell: Spelling): string {
  const camel = (flag: string) => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  return message
    .replace(FOR_CODE, "")
    .replace(FLAG, (all, flag, value) => (flag === undefined ? all : (spell(camel(flag), value) ?? all)));
}

const asOption: Spelling = (flag) =>
  flag === "cpp"
    ? "readCppModels()"
    : /^(given|with|nodes|tree|packagePath)$/.test(flag)
      ? `the option \`${flag.replace("Path", "Paths")}\``
      : undefined;

/** The result of a check, with advice for a caller in code. */
export function advisedForCode<Result extends { readonly diagnostics: readonly Diagnostic[] }>(result: Result): Result {
  const diagnostics = result.diagnostics.map((found) => reworded(found, respellFlags(found.message, asOption)));
  return { ...result, diagnostics };
}
