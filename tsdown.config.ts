import { defineConfig } from "tsdown";

const subpaths = ["analysis", "groot2", "nav2", "node", "observe", "ros", "testing"];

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
  dts: true,
  logLevel: "warn",
  // Statuses and flags become literals, so the tick does not load them from a scope.
  inputOptions: { optimization: { inlineConst: { mode: "all" } } },
});
