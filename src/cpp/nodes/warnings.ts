import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { located, type Place } from "../evaluate/values.ts";
import type { Symbols } from "../symbols/symbols.ts";
import { openBrackets } from "../text/lexical.ts";
import { locate, type Node, type Unit } from "../text/units.ts";
import type { Effect } from "./factory.ts";
import { isNodeClass } from "./kinds.ts";

const ABOUT_NODES =
  /register(NodeType|Builder|Simple|Scripting)|(put|ional)Port\b|PortsList|providedPorts|\bBT::\w+Node/;
const LONGEST_QUOTE = 60;

export function warning(code: string, at: Place, message: string): Diagnostic {
  return diagnostic("warning", code, located(at), message);
}

export function quote({ node }: Place): string {
  const code = node.text.replace(/\s+/g, " ");
  return `"${code.length > LONGEST_QUOTE ? `${code.slice(0, LONGEST_QUOTE)}…` : code}"`;
}

/** The outermost places where the parser skipped something, or made up a token. */
function errorsIn(root: Node): Node[] {
  const errors: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) errors.push(node);
    else for (const child of node.children.toReversed()) if (child.hasError) pending.push(child);
  }
  return errors;
}

/** One warning, if the file may hide a node. Most of the parser's errors are small, and come from libraries' macros. */
export function syntaxWarning(unit: Unit): Diagnostic[] {
  const { root, code, source } = unit;
  if (root && !root.hasError) return [];
  const errors = root ? errorsIn(root) : [];
  const isAboutNodes = ({ text, parent }: Node) =>
    ABOUT_NODES.test(text) ||
    (parent?.parent && !/^(field_)?declaration_list$/.test(parent.type) && ABOUT_NODES.test(parent.text));
  const error = errors.find(isAboutNodes);
  if (error === undefined && (root ? openBrackets(code) === 0 : !ABOUT_NODES.test(code))) return [];
  const shown = error ?? errors[0];
  const message = root
    ? "Cannot parse this C++, so nodes or ports may be missing. If it compiles, add the folder that defines its macros."
    : "This file is too large or too complex to parse, so its nodes are left out. Move them to a file of their own.";
  return [diagnostic("warning", "cpp-syntax", shown ? locate(unit, shown) : { file: source.file }, message)];
}

/** A few node classes that nothing registers are dead code. If most are, the code that registers them was not read. */
export function unregisteredWarning(effects: readonly Effect[], symbols: Symbols): Diagnostic[] {
  const registered = effects.flatMap(({ is, result }) => ((is === "node" || is === "export") && result) || []);
  const used = new Set(registered.flatMap(({ nature }) => nature.classes ?? []));
  const own = [...symbols.declared.byName.values()]
    .flat()
    .filter(
      ({ is, template, types, unit }) =>
        is === "class" && template.length === 0 && types.length > 0 && unit.source.rank === 0,
    )
    .filter((it) => isNodeClass(symbols.meaningOf(it), symbols));
  const unused = own.filter((it) => !used.has(it));
  if (unused.length * 2 <= own.length) return [];
  const others = unused.length > 1 ? ` or ${unused.length - 1} more of the ${own.length} node classes` : "";
  const advice = "Add the folder or the generated file with the code that does.";
  return [warning("cpp-unregistered", unused[0], `Nothing registers ${unused[0].name}${others}. ${advice}`)];
}
