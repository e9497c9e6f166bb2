import { isBuiltin } from "node:module";
import { fileURLToPath } from "node:url";
import { defineConfig } from "tsdown";
import { finishChunks } from "./scripts/finish-chunks.js";

const subpaths = ["analysis", "groot2", "nav2", "node", "observe", "replay", "ros", "temporal", "testing", "viewer"];

/** What the build puts in the place of these imports. */
const REPLACED: Record<string, string> = {
  // Of htmlparser2 only the tokenizer is bundled, since the package is two dozen modules. It is never asked to decode
  // entities, so its decoder is left out, and with it a table of all of HTML's.
  // Its source has const enums, which make the tokenizer's switch a jump; the published code compares case by case.
  htmlparser2: `export { default as Tokenizer, QuoteType } from "./node_modules/htmlparser2/src/Tokenizer.ts";`,
  "entities/decode":
    "export class EntityDecoder { end() {} }; export const DecodingMode = {}, htmlDecodeTree = 0, xmlDecodeTree = 0;",
  // Importing CommonJS makes Node.js start a lexer, which costs a sixth of its own start.
  commander: `import { createRequire } from "node:module";
    export const { Argument, Command, CommanderError, InvalidArgumentError, Option } =
      createRequire(import.meta.url)("commander");`,
};

const replaceImports = {
  name: "replace-imports",
  resolveId: { order: "pre" as const, handler: (id: string) => (Object.hasOwn(REPLACED, id) ? `\0${id}` : undefined) },
  load: (id: string) => (id.startsWith("\0") ? REPLACED[id.slice(1)] : undefined),
};

/** The protocol's libraries are CommonJS, and export their parts for Node.js only to a build for that platform. */
const protocolLibraries = {
  name: "protocol-libraries",
  resolveId: {
    filter: { id: /^vscode-([\w-]+\/node|languageserver-types)$/ },
    handler: (id: string) => fileURLToPath(import.meta.resolve(id)),
  },
  transform: {
    filter: { id: /node_modules.vscode-/ },
    handler: (code: string) =>
      code.replace(/require\("(.+?)"\)/g, (call, id) => (isBuiltin(id) ? `process.getBuiltinModule("${id}")` : call)),
  },
};

/** Files of src/ by chunk. A chunk also takes whatever its files import, unless an earlier one has that. */
const CHUNKS = {
  engine: "(blackboard|script|model|define|engine|compile|snapshot|run|nodes|xml)/(?!edits/|migrate).*",
  "load-file": "node/files/load-file",
  "nav2-controls": "nav2/controls/list",
  // Whatever browsers share with the command line must be in a chunk before `cli-shared`, which needs Node.js.
  "stand-ins": "(stand-ins/stand-ins|check/likely-models)",
  "text-loggers": "observe/text-loggers",
  "typescript-paths": "node/setup/typescript-paths",
  "cli-shared": "(node/loading/load|cli/(options/loading|options/numbers|interruption))",
  "project-file": "node/project/(settings|schema|exclusion|file-options|distinct-findings)",
};

export default defineConfig({
  entry: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    "groot2-worker": "src/groot2/publisher-worker.ts",
    "language-server": "src/language-server/main.ts",
    "log-worker": "src/node/logs/log-worker.ts",
    "temporal-worker": "src/node/temporal-worker/index.ts",
    "trial-worker": "src/node/editor/trial-worker.ts",
    "typescript-hooks": "src/node/setup/typescript-hooks.ts",
    "viewer-worker": "src/node/viewer/worker.ts",
    "worker-thread": "src/node/workers/worker-thread.ts",
    ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])),
  },
  platform: "neutral",
  target: "node20.19",
  // cborg is a dependency for the example robot. `tickwood/ros` has its own copy, so that a page needs no bundler.
  deps: { alwaysBundle: ["cborg"], neverBundle: [/^node:/, "#viewer-app", "fs/promises", "module"] },
  plugins: [replaceImports, protocolLibraries, finishChunks],
  copy: [
    { from: "node_modules/htmlparser2/LICENSE", rename: "LICENSE.htmlparser2" },
    { from: "node_modules/d3-hierarchy/LICENSE", rename: "LICENSE.d3-hierarchy" },
    { from: "node_modules/cborg/LICENSE", rename: "LICENSE.cborg" },
    { from: "node_modules/yaml/LICENSE", rename: "LICENSE.yaml" },
    { from: "node_modules/sucrase/LICENSE", rename: "LICENSE.sucrase" },
    { from: "node_modules/@jridgewell/gen-mapping/LICENSE", rename: "LICENSE.gen-mapping" },
    { from: "node_modules/ts-interface-checker/LICENSE", rename: "LICENSE.ts-interface-checker" },
    { from: "node_modules/web-tree-sitter/LICENSE", rename: "LICENSE.web-tree-sitter" },
    { from: "node_modules/tree-sitter-cpp/LICENSE", rename: "LICENSE.tree-sitter-cpp" },
    { from: "node_modules/@mcap/core/LICENSE", rename: "LICENSE.mcap" },
    { from: "node_modules/@foxglove/crc/LICENSE.md", rename: "LICENSE.foxglove-crc" },
    { from: "node_modules/heap-js/LICENSE", rename: "LICENSE.heap-js" },
    { from: "node_modules/fzstd/LICENSE", rename: "LICENSE.fzstd" },
    // It has no file for its licence. This names the licence and the author.
    { from: "node_modules/lz4js/package.json", rename: "LICENSE.lz4js" },
    // One licence covers it and the packages of its protocol.
    { from: "node_modules/vscode-languageserver/License.txt", rename: "LICENSE.vscode-languageserver" },
    { from: "node_modules/web-tree-sitter/web-tree-sitter.wasm" },
    { from: "node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm" },
  ],
  dts: {
    entry: ["src/index.ts", "src/node/temporal-worker/index.ts", ...subpaths.map((name) => `src/${name}/index.ts`)],
  },
  // A tree has Symbol.asyncDispose, which a user's `lib` may lack.
  banner: { dts: '/// <reference lib="esnext.disposable" />' },
  logLevel: "warn",
  inputOptions: {
    // The neutral platform reads only "exports", which older packages lack.
    resolve: { mainFields: ["module", "main"] },
    // Statuses and flags become literals, so the tick does not load them from a scope.
    optimization: { inlineConst: { mode: "all" } },
    // The loader in web-tree-sitter has an `eval` for JavaScript within a grammar, and ours has none.
    checks: { eval: false },
  },
  // Each module costs Node.js about a millisecond, so what `import "tickwood"` and `tickwood run` need is in few files.
  outputOptions: {
    comments: { jsdoc: false },
    codeSplitting: {
      groups: [
        // By itself, so that `tickwood --help` does not load the engine.
        { name: "commander", test: /^\0commander$/ },
        ...Object.entries(CHUNKS).map(([name, files]) => ({
          name,
          test: (id: string) => new RegExp(`/src/${files}(?<!\\.d)\\.ts$`).test(id.replaceAll("\\", "/")),
        })),
      ],
    },
  },
});
