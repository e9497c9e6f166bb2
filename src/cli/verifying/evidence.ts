import { writeFileSync } from "node:fs";
import { dirname, extname, relative, resolve, sep } from "node:path";
import { InvalidArgumentError } from "commander";
import { printable } from "../../model/text.ts";
import type { LoadingOptions } from "../../node/loading/options.ts";
import { chosenRelease } from "../../node/setup/nav2-release.ts";
import { packagePathsOf } from "../../node/setup/reading-options.ts";
import { formatRecording } from "../../observe/recording-format.ts";
import { toSource } from "../../verify/evidence/test-source.ts";
import type { Verification } from "../../verify/verify.ts";
import { UsageError } from "../exit.ts";

/** The files that counterexamples go to, and how their tree was loaded. */
export interface EvidenceOptions extends Omit<LoadingOptions, "set" | "mock"> {
  readonly record?: string;
  readonly test?: string;
}

/** The other formats of `run --record` would lose the ticks and causes that a counterexample is about. */
export function recordingPath(path: string): string {
  if (extname(path).toLowerCase() === ".twlog") return path;
  throw new InvalidArgumentError("Give a name that ends in .twlog.");
}

/** What a counterexample's test needs before it: the imports, and the tree loaded as the command has loaded it. */
export function testPreamble(file: string, options: EvidenceOptions): string {
  const folder = dirname(resolve(options.test ?? "test.js"));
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

/** Neither file is written over: each may be the only record of an earlier fault, or a test that was edited since. */
export function writeNew(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new UsageError(`${path} exists already. Remove it, or give another name, such as new${extname(path)}.`);
  }
  process.stderr.write(`Wrote ${printable(path)}\n`);
}

export function writeEvidence(
  { violations, neverFinishes }: Verification,
  preamble: string,
  options: EvidenceOptions,
): void {
  const shown = [...violations, neverFinishes].find((finding) => finding?.counterexample)?.counterexample;
  if (options.record !== undefined && shown !== undefined) writeNew(options.record, formatRecording(shown.recording));
  const tests = violations.flatMap(({ test }) => test ?? []);
  if (options.test !== undefined && tests.length > 0) writeNew(options.test, `${[preamble, ...tests].join("\n\n")}\n`);
}
