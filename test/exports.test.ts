import ts from "typescript";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { inProject } from "./support/cli.ts";

const entries = Object.entries(manifest.exports)
  .filter(([, file]) => file.endsWith(".js"))
  .map(([subpath, file]) => [`tickwood${subpath.slice(1)}`, inProject(file.replace(/\.js$/, ".d.ts"))]);
const compiler = ts.createProgram(
  entries.map(([, types]) => types),
  { module: ts.ModuleKind.NodeNext, noLib: true },
);
const checker = compiler.getTypeChecker();

test.each(entries)("every export of %s has a doc comment", (_, types) => {
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(compiler.getSourceFile(types)));
  const bare = exported.filter((symbol) => {
    const declared = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return declared.getDocumentationComment(checker).length === 0;
  });
  expect(bare.map(({ name }) => name)).toEqual([]);
});

test("no type of the engine's insides is shipped", () => {
  const inside =
    /\b(?:class|interface|type) (TreeState|NodeRecord|Program|Store|Scope|Layout|Frame|Activation|Journal|Probe|Services|Behavior)\b/g;
  const ours = compiler.getSourceFiles().filter(({ fileName }) => !fileName.includes("node_modules"));
  expect(ours.length).toBeGreaterThan(entries.length);
  expect(ours.flatMap(({ text }) => Array.from(text.matchAll(inside), ([, name]) => name))).toEqual([]);
});
