// What a browser downloads: the built package, bundled and minified by Vite, and gzipped.

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { figure, printTable } from "./support/timing.js";

const entry = JSON.stringify(fileURLToPath(new URL("../dist/index.js", import.meta.url)));
const LEAVES = "condition, syncAction, statefulAction, asyncAction, input, output, t";
const BUNDLES = {
  "the engine, the built-in nodes and loadXml": `export { createTree, loadXml, ${LEAVES} } from ${entry};`,
  "a tree in code": `export { createTree, build, Sequence, ReactiveFallback, ${LEAVES} } from ${entry};`,
  "every export": `export * from ${entry};`,
};

async function measure(source) {
  const { output } = await build({
    configFile: false,
    logLevel: "warn",
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === "entry" ? "\0entry" : null),
        load: (id) => (id === "\0entry" ? source : null),
      },
    ],
    build: { write: false, rolldownOptions: { input: "entry", preserveEntrySignatures: "strict" } },
  });
  const { code } = output[0];
  return {
    "Minified, bytes": figure(Buffer.byteLength(code)),
    "Gzipped, bytes": figure(gzipSync(code, { level: 9 }).length),
  };
}

const rows = [];
for (const [name, source] of Object.entries(BUNDLES)) rows.push({ Bundle: name, ...(await measure(source)) });
printTable(rows);
