// What a browser downloads: the built package, bundled and minified by Vite, and gzipped.

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const entry = JSON.stringify(fileURLToPath(new URL("../../dist/index.js", import.meta.url)));
const viewer = JSON.stringify(fileURLToPath(new URL("../../dist/viewer.js", import.meta.url)));
const LEAVES = "condition, syncAction, statefulAction, asyncAction, input, output, t";
export const BUNDLES = {
  "systemClock alone": `export { systemClock } from ${entry};`,
  "the engine, the built-in nodes and loadXml": `export { createTree, loadXml, ${LEAVES} } from ${entry};`,
  "a tree in code": `export { createTree, build, Sequence, ReactiveFallback, ${LEAVES} } from ${entry};`,
  "createTree and showViewer": `export { createTree } from ${entry}; export { showViewer } from ${viewer};`,
  "createTree alone": `export { createTree } from ${entry};`,
  "every export": `export * from ${entry};`,
};

export async function measure(source) {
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
  return { code, minified: Buffer.byteLength(code), gzipped: gzipSync(code, { level: 9 }).length };
}
