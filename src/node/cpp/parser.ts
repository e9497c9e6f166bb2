import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Language, Parser, type Tree } from "web-tree-sitter";
import type { Parse } from "../../cpp/text/units.ts";

/** A syntax tree takes some thirty times the memory of its text. */
const LONGEST_CODE = 4_000_000;

let grammar: Promise<Language> | undefined;

async function loadGrammar(): Promise<Language> {
  await Parser.init();
  return Language.load(await readFile(createRequire(import.meta.url).resolve("#cpp-grammar")));
}

/** Recovering from errors can take the parser minutes. Its steps are counted and not timed, so every run is alike. */
function parseWithinBudget(parser: Parser, code: string): Tree | null {
  let left = 1000 + code.length / 10;
  parser.reset();
  return parser.parse(code, null, { progressCallback: () => --left < 0 });
}

/** Lends a parser of C++. Its syntax trees are in the memory of WebAssembly, and are freed afterwards. */
export async function withParser<Result>(use: (parse: Parse) => Result): Promise<Result> {
  grammar ??= loadGrammar();
  const language = await grammar;
  const parser = new Parser().setLanguage(language);
  const trees = new Map<string, Tree | null>();
  const parse: Parse = (code) => {
    if (!trees.has(code)) trees.set(code, code.length > LONGEST_CODE ? null : parseWithinBudget(parser, code));
    return trees.get(code)?.rootNode;
  };
  try {
    return use(parse);
  } finally {
    for (const tree of trees.values()) tree?.delete();
    parser.delete();
  }
}
