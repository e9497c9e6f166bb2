import { defineConfig } from "tsdown";

const subpaths = ["analysis", "groot2", "nav2", "node", "observe", "ros", "testing"];

/**
 * Of htmlparser2 only the tokenizer is bundled: importing the package loads two dozen modules. It is never asked to
 * decode entities, so its decoder, with a table of all of HTML's that would be a third of a browser bundle, is left out.
 */
const withoutEntityDecoder = {
  name: "without-entity-decoder",
  resolveId: (id: string) => (id === "entities/decode" ? "\0no-entities" : undefined),
  load: (id: string) =>
    id === "\0no-entities"
      ? "export class EntityDecoder { end() {} }; export const DecodingMode = {}, htmlDecodeTree = 0, xmlDecodeTree = 0;"
      : undefined,
};

export default defineConfig({
  entry: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    "worker-thread": "src/node/worker-thread.ts",
    ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])),
  },
  platform: "neutral",
  target: "node20.19",
  deps: { neverBundle: [/^node:/] },
  plugins: [withoutEntityDecoder],
  copy: [{ from: "node_modules/htmlparser2/LICENSE", rename: "LICENSE.htmlparser2" }],
  dts: true,
  // A tree has Symbol.asyncDispose, which a user's `lib` may lack.
  banner: { dts: '/// <reference lib="esnext.disposable" />' },
  logLevel: "warn",
  // Statuses and flags become literals, so the tick does not load them from a scope.
  inputOptions: { optimization: { inlineConst: { mode: "all" } } },
  // Each module costs Node.js about a millisecond, so all that `import "tickwood"` needs is one file.
  outputOptions: {
    codeSplitting: {
      groups: [{ name: "engine", test: /src[\\/](blackboard|script|core|nodes|xml)[\\/].*(?<!\.d)\.ts$/ }],
    },
  },
});
