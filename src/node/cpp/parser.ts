import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Language, Parser, type Tree } from "web-tree-sitter";
import type { Parse } from "../../cpp/text/units.ts";

let grammar: Promise<Language> | undefined;

async function loadGrammar(): Promise<Language> {
  await Parser.init();
  return Language.load(await readFile(createRequire(import.meta.url).resolve("#cpp-grammar")));
}

/** Lends a parser of C++. Its syntax trees are in the memory of WebAssembly, and are freed afterwards. */
export async function withParser<Result>(use: (parse: Parse) => Result): Promise<Result> {
  grammar ??= loadGrammar();
  const language = await grammar;
  const parser = new Parser().setLanguage(language);
  const trees: Tree[] = [];
  try {
    return use((code) => {
      const tree = parser.parse(code);
      if (tree) trees.push(tree);
      return tree?.rootNode;
    });
  } finally {
    for (const tree of trees) tree.delete();
    parser.delete();
  }
}
