import { dirname, relative, resolve, sep } from "node:path";
import { toSource } from "../../verify/evidence/test-source.ts";
import type { LoadingOptions } from "../loading/options.ts";
import { chosenRelease } from "../setup/nav2-release.ts";
import { packagePathsOf } from "../setup/reading-options.ts";

/** What a counterexample's test needs before it: the imports, and the tree loaded as the command has loaded it. */
export function testPreamble(file: string, testFile: string, options: Omit<LoadingOptions, "set" | "mock">): string {
  const folder = dirname(resolve(testFile));
  function near(path: string): string {
    const url = relative(folder, path)
      .split(sep)
      .join("/")
      .replace(/[%#?\\]/g, encodeURIComponent);
    return toSource(url.startsWith("../") ? url : `./${url}`);
  }
  const beside = (path: string): string => `fileURLToPath(new URL(${near(path)}, import.meta.url))`;
  const list = (name: string, paths: readonly string[] | undefined): string[] =>
    paths === undefined ? [] : [`  ${name}: [${paths.map(beside).join(", ")}],`];
  const modules = options.nodes ?? [];
  const release = chosenRelease(options);
  const ofRelease = `nav2NodesFor("${release}").filter(({ id }) => nav2Controls.some((control) => control.id === id))`;
  const lists = ["nav2Controls", ...(release ? [ofRelease] : []), ...(modules.length > 0 ? ["own"] : [])];
  const { cpp, target } = options;
  const enums = [
    ...(cpp ? ["code.enums"] : []),
    ...(modules.length > 0 ? ["...modules.map(({ enums }) => enums)"] : []),
  ];
  const imports = modules.map((path) => `await import(${near(path)})`).join(", ");
  return [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    'import { fileURLToPath } from "node:url";',
    'import { replay } from "tickwood/analysis";',
    `import { nav2Controls${release ? ", nav2NodesFor" : ""} } from "tickwood/nav2";`,
    `import { loadFile${cpp ? ", readCppModels" : ""} } from "tickwood/node";`,
    'import { StandIns } from "tickwood/testing";',
    "",
    ...(modules.length === 0
      ? []
      : [
          `const modules = [${imports}].map((each) => ({ ...each.default, ...each }));`,
          "const own = modules.flatMap(Object.values).flat(2).filter((each) => each?.behavior && !each.subtree);",
        ]),
    ...(cpp ? [`const code = await readCppModels([${cpp.map(beside).join(", ")}]);`] : []),
    `const blueprint = loadFile(${beside(file)}, {`,
    lists.length === 1 ? "  nodes: nav2Controls," : `  nodes: [...${lists.join(", ...")}],`,
    ...(enums.length === 0 ? [] : [`  enums: Object.assign({}, ${enums.join(", ")}),`]),
    ...(cpp ? ["  models: code.models,"] : []),
    ...(target === undefined ? [] : [`  target: ${toSource(target)},`]),
    "  standIn: new StandIns().standIn,",
    ...(options.tree === undefined ? [] : [`  tree: ${toSource(options.tree)},`]),
    ...list("with", options.with),
    ...list("packagePaths", packagePathsOf(options)),
    "});",
  ].join("\n");
}
